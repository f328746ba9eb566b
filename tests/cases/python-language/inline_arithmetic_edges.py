def attempt(function, a, b):
    try:
        return function(a, b)
    except (ArithmeticError, ValueError, IndexError) as error:
        return type(error).__name__ + ": " + str(error)

for a in [7, -7, 0, 8, -8, 9007199254740993, -9223372036854775807]:
    print(a // 2, a % 2, a // 3, a % 3, a // -3, a % -3, a / 3, a >> 2, abs(a), a < 9007199254740992.0, a == 9007199254740992.0)
    for b in [1, 5, -5]:
        print(a // b, a % b, a / b, min(a, b), max(a, b), end="; ")
    print()
for a in [2.5, -2.5, 0.0, -0.0, 1e308, float("nan")]:
    print(a + 1, 1 - a, a * 2, a / 4, -a, abs(a), a < 1, a >= 1, a != a, min(a, 1.0), max(1.0, a), bool(a))
print(True + True, True & False, True | 2, -True, ~False, True / 2, True << 3, 5 // True, 3 ** 2, 1.5 ** 2, 4 ** 0.5)
print(int(-2.9), int(True), float(3), ord("é"), chr(233), chr(65), -9223372036854775808)
for function in [lambda a, b: a // b, lambda a, b: a % b, lambda a, b: a / b, lambda a, b: a >> b - 1]:
    print(attempt(function, 1, 0), attempt(function, 7, True))
print(attempt(lambda a, b: a / b, 1.0, 0), attempt(lambda a, b: a ** 2, 1e200, 0))
total = 0
for step in [1, 0.5, 2, True]:
    total += step
    print(total, total * 2 > 3, total // 2, total % 2)
items, text, pair = [1, 2, 3], "aé", (4, 5)
for index in [0, -1, -2, -3, 2, 3, -4]:
    for sequence in (items, text, pair, "xy"):
        print(attempt(lambda s, i: s[i], sequence, index), end=", ")
    try:
        items[index] += 1
        print(items[index], pair[index], "xy"[index])
    except IndexError as error:
        print(error)
