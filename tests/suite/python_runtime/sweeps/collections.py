def attempt(action):
    return outcome(lambda unused: action(), [None])


items = []
for turn in range(1200):
    index, value = random.randint(-6, 6), random.randint(0, 5)
    print(attempt(random.choice([
        lambda: items.append(value), lambda: items.insert(index, value), lambda: items.pop(), lambda: items.pop(0),
        lambda: items.pop(index), lambda: items.remove(value), lambda: items.index(value, index), lambda: items.count(value),
        lambda: items.extend(range(index % 3)), lambda: items.reverse(), lambda: items.sort(reverse=index > 0)])), items)

keys = list(range(-3, 20)) + ["a", "b", "a longer key", 1.0, 2.5, True, None, (1, 2), (1, "a"), [0]]
table = {}
for turn in range(2000):
    key = random.choice(keys)
    print(attempt(random.choice([
        lambda: table.update([(key, turn)]), lambda: table.setdefault(key, turn), lambda: table.setdefault(key),
        lambda: table[key], lambda: table.get(key, 0), lambda: key in table, lambda: len(table) and table.pop(key),
        lambda: table.popitem(), lambda: (key, turn - 1) in table.items()])), table if turn % 20 == 0 else len(table))
print(table.keys(), table.values(), table.items(), list(reversed(table)), table == table.copy(), table | {0: 0})

# Sets of numbers come out in CPython's order.
members = set()
for turn in range(1500):
    value = random.randint(-20, 90)
    other = set([random.randint(0, 90) for i in range(random.randint(0, 12))])
    print(attempt(random.choice([
        lambda: members.add(value), lambda: members.add(value + 0.5), lambda: members.add((value, 1)),
        lambda: members.discard(value), lambda: members.remove(value), lambda: members.pop(),
        lambda: members | other, lambda: members & other, lambda: members - other, lambda: other ^ members,
        lambda: members.symmetric_difference_update(other), lambda: members.intersection_update(range(value + 50)),
        lambda: (other <= members, other.isdisjoint(members), members.issuperset([]), members.copy())])))

shapes = [lambda: random.randint(-5, 5), lambda: random.choice([random.random(), 1, True, -0.0]), lambda: random_text(["a", "é", "abcd"], 4),
          lambda: (random.randint(0, 2), random_text("ab", 2)), lambda: [random.randint(0, 2) for i in range(random.randint(0, 2))]]
for shape in shapes:
    for length in [0, 1, 2, 9, 63, 64, 200]:
        values = [shape() for i in range(length)]
        print(sorted(values), sorted(range(length), key=lambda i: values[i], reverse=True), max(values, default=None))
sweep([sorted, min, sum], [random.sample([1, "a", None, 2.5, [1], (1,), 3], 4) for i in range(20)])
