class Alias:
    """Stands for another key."""

    def __init__(self, key):
        self.key = key

    def __hash__(self):
        return hash(self.key)

    def __eq__(self, other):
        return self.key == other


def equal_keys():
    table = {-1: "a", -2: "b", 1: "c", 2**61: "d", -9223372036854775807 - 1: "e", "ab": "f", (1, "x"): "g", "y" * 200: "h"}
    for key in [-1.0, -2, True, 1.0, 2.0**61, -9223372036854775807 - 1, "a" + "b", (1.0, "x"), (True, "x"), "y" * 100 + "y" * 100, 0]:
        print(table.get(key), key in table, table.get(Alias(key), "none"), key in set(table), end="; ")
    aliased = {Alias(5): 1, Alias("five"): 2}
    for _ in range(2):
        aliased[5] += 1
        aliased["five"] += 1
    print(list(aliased.values()), 6 in aliased)


def remembered():
    table = {}
    for i in range(3000):
        key = i * 7 % 2500
        if key in table:
            del table[key]
            print(key in table, table.get(key), end=" ") if i % 100 == 0 else None
        else:
            table[key] = [i]
            table[-key - 1] = table[key]
        if i == 1000:
            table.clear()
    print(len(table), sum(len(each) for each in table.values()), list(table)[::400], table.popitem())
    try:
        table[10**9] += [1]
    except KeyError as error:
        print(repr(error), 10**9 in table)


def grid():
    seen, counts = set(), {}
    for step in range(400):
        cell = (step * step % 13 - 6, -(step % 5), "ab"[step % 2])
        if cell not in seen:
            seen.add(cell)
        counts[cell] = counts.get(cell, 0) + 1
        counts.setdefault((cell, None), []).append(step)
    print(len(seen), len(counts), counts[-6, 0, "a"], hash((-1, 2**62, -5)), {(0, -1), (-1, 0), (3, 4)})


def views(things):
    for thing in things:
        try:
            print(sum(thing.values()), any(thing.keys()), [key for key, _ in thing.items()], thing["a"])
        except (AttributeError, TypeError, KeyError) as error:
            print(type(error).__name__)


equal_keys()
remembered()
grid()
views([{"a": 1, "": 2.5}, {}, [1], None, {"a": "b"}, dict])
