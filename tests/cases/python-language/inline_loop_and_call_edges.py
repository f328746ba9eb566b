def ranges():
    top = 9223372036854775807
    print([i for i in range(top - 5, top, 3)], [i for i in range(-top + 4, -top - 1, -4)], [i for i in range(5, 5, 2)])
    print([i for i in reversed(range(-top - 1, -top + 1))], [i for i in reversed(range(3))], [i for i in reversed(range(2, 1))])
    items = [1, 2, 3, 4, 5]
    for item in reversed(items):
        print(item, end=" ")
        del items[-2:]
    for a, b in zip(reversed(items), [7, 8]):
        print(a, b)


def extremes(a, b, c):
    print(min(a, b, c), max(a, b, c), max([a, b, c]), min((c, b, a)))


def defaulted(a, b=2):
    return a + b


def call_each(functions):
    for function in functions:
        try:
            print(function("3"), end=" ")
        except TypeError:
            print("TypeError", end=" ")
    print()


class Node:
    def __init__(self, after):
        if after is not None:
            self.size = 1
        self.after = after


class Empty:
    pass


class Refusal(ValueError):
    def __init__(self, code, reason="none"):
        super().__init__(code * 2, reason)
        self.reason = reason


class Plain(Refusal):
    pass


def attributes(node):
    for _ in range(3):
        try:
            print(node.size, isinstance(node, Node), isinstance(node.after, Empty))
        except AttributeError as error:
            print(error)
        try:
            node.after, node = None, node.after
        except AttributeError as error:
            print(error)


def raising():
    for kind in range(5):
        try:
            if kind == 0:
                raise Plain(kind + 1)
            if kind == 1:
                raise Refusal("a", reason="b")
            if kind == 2:
                raise KeyError()
            raise Exception("text", kind) if kind == 3 else LookupError("only")
        except Refusal as error:
            print(repr(error), error.reason)
        except LookupError as error:
            print("lookup", error.args)
        except Exception as error:
            print(error)


def grow(row):
    row.append("grown")
    return len(row)


def callbacks():
    rows = [[2], [1, 1]]
    print(sorted(rows, key=grow), max(rows, key=lambda row, at=0: row[at]), rows[0][-1] + "!")
    halves = map(lambda a, b: a / 2 if b else str(a), [1, 2], [True, False])
    print([half * 2 for half in halves], list(filter(lambda n: n % 2, range(4))), min(1, 2.5, key=lambda n: -n))
    for make in [Node, Refusal]:
        made = make(1.5)
    print(made.args, Node("text").after * 2, Empty() is not Empty())


ranges()
for arguments in [(1, 1.0, True), (3, 2, 1), (2.5, float("nan"), 0.5), ("b", "a", "c"), (-9223372036854775807 - 1, 0, 9223372036854775807)]:
    extremes(*arguments)
call_each([int, len, str.upper, "a3".find, {"3": 4}.get, defaulted, lambda *all: all, lambda: 0, lambda a: a * 2, 5])
attributes(Node(Node(None)))
raising()
callbacks()
