floats = [0.0, -0.0, 0.1 + 0.2, 1e16, 1e15, 123456789012345678.0, 1e-4, 0.00009999, 5e-324, 1.7976931348623157e308]
floats += [0.5, 1.5, 2.5, -0.5, 2.675, 1.005, 0.125, 25.0, 35.0, 50.0, 500.0, 500.5, 1e22, 1e23, INFINITY, float("nan")]
sweep([round], floats + [5, 15, 25, -25, 1234567, LARGEST], [None, 0, 1, 2, 20, 400, -1, -2, -3, -19, -22, -400])
for exponent in range(-1074, 1024, 3):
    print(2.0 ** exponent)
for i in range(1500):
    number = (random.random() - 0.5) * float("1e" + str(random.randint(-12, 20)))
    places = random.randint(-3, 12)
    print(number, round(number, places), float(repr(number)) == number, "%.*f" % (abs(places), number))
    print(random.randint(-LARGEST, LARGEST) / random.randint(1, 10 ** random.randint(0, 18)))

pieces = ["0", "1", "9", "_", "-", "+", ".", "e", "E", " ", "x", "b", "0x", "f", "inf", "nan", "\n", "12", "٣", "é"]
texts = [random_text(pieces, 4) for i in range(500)] + ["9223372036854775807", "-9223372036854775808", "9223372036854775808"]
sweep([int, float, lambda text: int(text, 0), lambda text: int(text, 16), lambda text: int(text, 2)], texts)
