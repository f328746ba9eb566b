def say(value):
    print(value, end=" ")
    return value
def three(a, b, c=0, d=0, e=0):
    print("->", a, b, c, d, e)

three(say(1), e=say(2), b=say(3))
indirect = three
indirect(*[say(4), 5], d=say(6))
items = [0, 0, 0]
items[say(1)] = say(2)
items[say(0)] += say(7)
print(items)
print(say(1) < say(2) < say(0) < say(9), say(0) or say("") or say([]), {say("k"): say("v")})
i = 0
i, items[i] = 2, "new"
a = b = items[:1]
print(items, a is b, f"{a} {a.pop()} {a}")
print(any(say(n) > 1 for n in range(9)), all(say(n) for n in [1, 0, 1]))
lazy = (say(x * y) for x in (1, 2, 3) if x != 2 for y in range(x))
print("made", next(lazy), list(lazy), list(lazy), next(lazy, "done"))
print(-2 ** 2, 2 ** -1, 2 ** 3 ** 2, not 1 == 2, 1 + 2 * 3 << 1 & 15 | 1 ^ 4, - - 3, 7 - 2 - 1, 1 if 0 else 2 if 0 else 3)
print(*"ab", *range(2), [*items, *"c"], (*a, 1), dict(a=1, b=2), dict({1: 2}, c=3))
for target in [None, (1,), items]:
    try:
        target.append(say("argument"))
    except AttributeError as error:
        print(error)
