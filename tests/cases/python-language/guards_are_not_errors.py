def find(items, wanted):
    for index, item in enumerate(items):
        if item == wanted:
            return index

def size(x):
    if isinstance(x, (str, list)):
        return len(x)
    if type(x) in (int, float):
        return x + 1
    if x is None:
        return 0
    return x.missing

def checked(n):
    validate(n)
    return n * n - 1

def validate(n):
    if type(n) is not int:
        raise ValueError("not a whole number")

never = None
def show():
    if never is not None:
        print(never + 1)
    if never:
        print(never[0])
    if None != never:
        print(-never)
    while never:
        never.pop()
    print(never is None or never < 3, never and never.upper(), len(never) if never else 0)

show()
print(find([4, 5], 5) + 1, find([], 1), size("ab"), size(2.5), size(None), size([1]))
number = 5
if hasattr(number, "append"):
    number.append(1)
if callable(number):
    number()
if type(number) == type(""):
    print(number + "!")
if type(number).__name__ == "list":
    print(number[0])
if number == "quit":
    print(number.upper())
if not isinstance(number, int):
    print(len(number))
previous = None
for step in range(3):
    if step > 0:
        print(step - previous)
    previous = step
try:
    checked("a")
except ValueError as error:
    print(error)
value = "12"
value = int(value)
print(value + 1)
def unused(a, b):
    return a[b] + b.anything(a) / len(a)
