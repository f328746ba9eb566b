for i in range(9223372036854775805, 9223372036854775807):
    print(i)
for i in range(9223372036854775800, 9223372036854775807, 5):
    print(i)
print([i for i in range(3, -1, -1)], [i for i in range(True)], [i for i in range(10, 0, -4)])
for thing in ["hé", [1], (2, 3), {4: 5}, range(2), {6}, "ab"]:
    for index, item in enumerate(thing, 1):
        print(index, item, end="; ")
for pair in zip("aéc", enumerate([7, 8]), range(9)):
    print(pair)
items = [1, 2, 3, 4]
for item in items:
    items.remove(item)
print(items)
for item in items:
    if len(items) < 5:
        items.append(item * 1.5)
print(items)
ages = {"a": 1, "b": 2, "c": 3}
del ages["b"]
for name, age in ages.items():
    ages[name] = age + 1
print([v for v in ages.values()], [k for k in ages.keys()], [pair for pair in ages.items()])
try:
    for name in ages:
        ages[name * 2] = 0
except RuntimeError as error:
    print(error)
for n in range(2):
    for m in range(2):
        if n:
            break
    else:
        print("no break for", n)
for bad in [(1, 2, 3), [1], "ab", 5]:
    try:
        a, b = bad
        print(a, b)
    except (ValueError, TypeError) as error:
        print(error)
class Countdown:
    def __init__(self, n):
        self.n = n
    def __iter__(self):
        return self
    def __next__(self):
        if self.n == 0:
            raise StopIteration
        self.n -= 1
        return self.n
print([n for n in Countdown(3)], sum(Countdown(4)))
