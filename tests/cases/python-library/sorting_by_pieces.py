# Keys are ranked a piece at a time: each item of a tuple, and each seven bytes of a string.
import random

random.seed(3)
TEXTS = ["", "a", "a\0", "é", "prefix_", "prefix__", "prefix_a", "prefix_prefix_", "prefix_prefix_z", "p" * 90, "p" * 91]
NUMBERS = [0, -0.0, True, 1, 1.5, -1.5, 2**53 + 1, 2.0**53, -9223372036854775807 - 1, float("inf")]
MAKERS = [
    lambda: random.choice(TEXTS),
    lambda: random.choice(NUMBERS),
    lambda: random.choice(NUMBERS[:6]),
    lambda: random.randint(-(2**62), 2**62),
    lambda: (random.randint(0, 2), random.choice(TEXTS), random.choice(NUMBERS[:6])),
    lambda: [random.randint(0, 1) for _ in range(random.randint(0, 4))],
    lambda: (random.choice(TEXTS), (random.randint(0, 2), "x")),
    lambda: (0,) * 70 + (random.randint(0, 3),),
]
for make in MAKERS:
    for count in [2, 16, 17, 63, 64, 200]:
        keys = [make() for _ in range(count)]
        for reverse in [False, True]:
            order = sorted(range(count), key=lambda i: keys[i], reverse=reverse)
            print(sum(place * place * i for place, i in enumerate(order)), end=" ")
    print()
for keys in [[(1, "a"), (0, 0), (1, 2)], [(1, {}), (1, {1: 1})] * 40, [(1,), [1]], ["a", 1]]:
    try:
        sorted(keys)
    except TypeError as error:
        print(error)
