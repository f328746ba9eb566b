def main(R1, rax=2):
    return printf(R1) + rax
def printf(ADD):
    return malloc * ADD
def py_add(exit):
    return exit
def abs(n):
    return "mine"
malloc = 3
py_depth = stdout = été = 名前 = "text"
print(main(4), py_add(5), py_depth, stdout, été, 名前, abs(-1))
