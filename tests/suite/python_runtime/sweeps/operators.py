numbers = [0, 1, -1, 7, -3, True, False, LARGEST, -LARGEST - 1, 9007199254740993, 0.0, -0.0, 0.1, -2.5]
numbers += [9007199254740992.0, 9223372036854775808.0, 1e308, INFINITY, -INFINITY]
others = [None, 2, True, 1.0, "", "ab", [], [1, "a"], [1, 2], (), (1, 2), range(2), {1: 2}, {1, 2}, {2}]

arithmetic = [lambda a, b: a + b, lambda a, b: a - b, lambda a, b: a * b, lambda a, b: a / b]
arithmetic += [lambda a, b: a // b, lambda a, b: a % b, divmod]
bitwise = [lambda a, b: a & b, lambda a, b: a | b, lambda a, b: a ^ b, lambda a, b: a >> b]
comparisons = [lambda a, b: (a == b, a != b), lambda a, b: a < b, lambda a, b: (a <= b, a > b, a >= b), min, max]
sweep(arithmetic + bitwise + comparisons, numbers, numbers)
sweep(arithmetic + bitwise + comparisons + [lambda a, b: a in b, lambda a, b: a[b]], others, others)
sweep(comparisons, [float("nan")], numbers)
sweep([lambda a, b: a ** b, lambda a, b: a << b], [0, 1, -1, 2, -2, 3, 10, 1.5, -2.0, 0.0], [0, 1, 2, -1, -3, 18, 62, 63, 64, 2.0])
sweep([pow], [0, 3, -7, LARGEST], [0, 5, -1, 1000000007], [0, 1, 12, -11, LARGEST - 24])

unary = [lambda a: -a, lambda a: +a, lambda a: ~a, lambda a: not a, abs, len, int, float, bool, round, bin, hex, oct]
sweep(unary + [list, tuple, lambda a: len(set(a)), dict, sum, any, all, max, sorted, ord, type, callable], numbers[:7] + others)
sweep(unary + [hash, lambda a: hash((a, 1, (a,)))], numbers + [5e-324, -1.0, 2305843009213693951])


def add_in_place(a, b):
    a += b
    return a


def multiply_in_place(a, b):
    a *= b
    return a


sweep([add_in_place, multiply_in_place], [1, "a", (1,), None], others)
sweep([lambda b: add_in_place([0], b), lambda b: multiply_in_place([0], b)], others)

# Forgetting the brackets of a call, or giving the wrong arguments.
sweep([lambda a: a + 1, lambda a: a[0], type], [len, abs])
sweep([lambda a: a.upper + "!", lambda a: a.upper(1), lambda a: a.sort(1), lambda a: a.append(), lambda a: a.pop(1, 2)], ["a", [1], None])
