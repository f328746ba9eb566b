# min, max, map and filter run as loops in the caller's frame at -O1.
def attempt(action):
    try:
        print(action())
    except (TypeError, ValueError, NameError, RuntimeError, ZeroDivisionError) as error:
        print(type(error).__name__, error)


def noisy(value):
    print("saw", value)
    return value


def scaled(value, factor=10):
    return value * factor


class Card:
    def __init__(self, rank):
        self.rank = rank

    def __lt__(self, other):
        print("lt", self.rank, other.rank)
        return self.rank < other.rank

    def __repr__(self):
        return f"Card({self.rank})"


words = "pear fig apple kiwi plum".split()
counts = {"a": 3, "b": 7, "c": 7}
print(max(words, key=len), min(words, key=len), max(counts, key=counts.get))
print(max(counts.values()), min(counts.items()), max(counts.items(), key=lambda pair: pair[1]))
print(max([1, 2.0, 2, True], key=abs), min(x for x in [1.0, 1, True]), max(map(float, "132")))
print(min(map(Card, [3, 1, 2])), max([3, 1, 2], key=Card), max("abc", key=None))
print(max(x for x in [float("nan"), 1.0]), min(x for x in [2**53 + 1, 2.0**53, 2**53]))
print(list(map(int, "10 -3 +7".split())), list(map(scaled, range(3))), list(map(str.upper, "ab")))
print(list(filter(None, [0, 1, "", "a"])), list(filter(noisy, [0, 2])), set(map(len, words)))
print(dict(zip(words, map(len, words))), dict(zip("aba", range(5))), dict(enumerate("xy")))
print(any(map(noisy, [0, 3, 4])), all(filter(noisy, [])), sum(map(abs, [-1, -2.5])))
print(list(zip(map(noisy, [1, 2, 3]), "a")), list(reversed(words)), list(enumerate("ab", 1)))
print(list(map(lambda pair: pair[0] * pair[1], enumerate(words[:3]))), list(map(min, "ab", "ba")))

for square in map(lambda n: n * n, filter(lambda n: n % 2, map(noisy, range(4)))):
    print("square", square)


def nearest(target, values):
    calls = 0

    def distance(value):
        nonlocal calls
        calls += 1
        return abs(value - target)

    return min(values, key=distance), max(values, key=lambda v, t=target: v % t), calls


def choose(key, values):
    return max(values, key=key)


def too_early():
    result = list(map(later, [1]))
    return result


print(nearest(5, [1, 4, 6, 9]), choose(None, [1, -4]), choose(abs, [1, -4]), choose(str, [9, 10]))
attempt(too_early)
attempt(lambda: max([], key=len))
attempt(lambda: min(word for word in words if not word))
attempt(lambda: max(map(noisy, [1, "a", 2])))
attempt(lambda: min([1, 0], key=lambda n: 1 / n))
attempt(lambda: set(map(list, "ab")))
attempt(lambda: dict(zip([[]], [1])))
attempt(lambda: list(map(int, ["1", "x"])))
attempt(lambda: list(map(words[0], [1])))
attempt(lambda: list(map(nearest, [1])))
attempt(lambda: max(counts, key=lambda name: counts.pop(name)))
attempt(lambda: list(map(words.append, words[:2])))
attempt(lambda: max(*[words], key=len))


def later(value):
    return value


attempt(too_early)
