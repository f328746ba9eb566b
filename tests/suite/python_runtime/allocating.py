# Goes through the runtime's paths that allocate more than once, with nothing else holding the parts.
import math
import random


class Point:
    def __init__(self, x, y):
        self.x = [x]
        self.y = str(y) * 3

    def __repr__(self):
        return f"Point({self.x}, {self.y!r:>9})"

    def __lt__(self, other):
        return [self.y] < [other.y]

    def __hash__(self):
        return hash(tuple(self.x))

    def __eq__(self, other):
        return str(self.x) == str(other.x)


def counter(words):
    def step(first, mark="!"):
        nonlocal words
        words = words + [word + mark for word in first]
        return words

    return step


def fail(depth):
    try:
        if depth == 0:
            raise KeyError("lost" + str(depth), [depth])
        fail(depth - 1)
    finally:
        try:
            int("no" + str(depth))
        except ValueError as error:
            print(error)


random.seed(5)
points = [Point(i % 7, i * 37 % 11) for i in range(12)]
for point in points:
    point.label = {"name": "p" + point.y}
print(sorted(points), len(set(points)), {point: point.label for point in points})
print(sorted((str(i * 7919 % 100) for i in range(70)), key=lambda text: (text[::-1], [text]), reverse=True))

step = counter([])
print(step("ab" * 2), step("c", mark="?" * 2), list(map(step, "xy"))[-1])
print(list(zip(enumerate("é" * 3), filter(None, map(str.upper, "a b c".split())), reversed([[1], [2], [3]]))))

text = ""
table = {}
for i in range(150):
    text += "é" + str(i)
    table[text[-3:]] = table.get(text[-3:], ()) + (i,)
    if i % 3 == 0:
        del table[next(iter(table))]
print(text[::25], text.replace("1", "<one>").count("<"), list(table.items())[::20], text.rsplit("é", 2)[1:])

queue = [[i] for i in range(140)]
for i in range(40):
    queue.append(queue.pop(0) + [str(i)])
queue[3:100] = ("ab" + str(i) for i in range(2))
first, *middle, last = queue
print(first, middle[:4], last, "%s|%r|%8.2f" % (first, last, 2.5), "{1[0]}{0:{2}}".format("a" * 2, last, 5))
print(sorted(({str(i) for i in range(20)} ^ {str(i) for i in range(5, 25)}) - {"1"}), dict(zip("ab", ([1], [2]))) | {"c": [3]})
print(random.sample([str(i) for i in range(40)], 3), random.choices(["a" * 2, "b" * 2], [1, 2], k=3), math.fsum(i / 10 for i in range(9)))
try:
    fail(2)
except KeyError as error:
    print(repr(error))
