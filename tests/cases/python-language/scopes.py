x = "module"
def outer():
    x = "outer"
    def middle():
        def inner():
            nonlocal x
            x += "!"
            return x
        return inner
    return middle(), lambda: x

change, read = outer()
print(change(), change(), read(), x)
print([f() for f in [lambda: i for i in range(3)]], [f() for f in [lambda i=i: i for i in range(3)]])
print([x for x in "ab"], x, [y := 5, y + 1], [last := n for n in range(3)], last)

class Holder:
    x = x + " seen"
    doubled = [n * 2 for n in range(3)]
    if len(x) > 100:
        absent = 1
    def get(self):
        return x
print(Holder.x, Holder().get(), Holder.doubled, hasattr(Holder, "absent"))

def early():
    return late
try:
    early()
except NameError as error:
    print(error)
late = 1
print(early())
del late
try:
    early()
except NameError as error:
    print(error)
try:
    not_yet()
except NameError as error:
    print(error)
def not_yet():
    return "defined"
print(not_yet())

def sometimes(flag):
    if flag:
        value = 1
    return value
try:
    sometimes(0)
except UnboundLocalError as error:
    print(error)
try:
    print(error)
except NameError as again:
    print(again)
def free():
    def peek():
        return item
    try:
        peek()
    except NameError as error:
        print(error)
    item = 2
    def factorial(n):
        return 1 if n < 2 else n * factorial(n - 1)
    return peek() + factorial(5)
print(free())
def create():
    global created
    created = [1]
create()
print(created)
def version():
    return 1
print(version())
def version():
    return "two"
print(version())
for i in range(0):
    pass
for k in range(3):
    k *= 10
print(k)
def factory(base):
    class Local(Exception):
        def __init__(self, n):
            super().__init__(base + n)
    return Local
print(repr(factory(1)(2)), repr(factory("a")("b")))
print(__doc__)
