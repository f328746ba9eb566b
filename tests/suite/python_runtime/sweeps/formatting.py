values = [0, 7, -42, 1234567, -LARGEST - 1, True, 0.0, -0.0, -0.004, 2.5, 100.0, 1234567.891, 1e-7, 1e20, -INFINITY]
values += [float("nan"), "", "text", "héé", None, [1]]


def maybe(choices):
    return random.choice(choices) if random.random() < 0.4 else ""


for i in range(5000):
    specification = maybe(["<", ">", "^", "=", "*<", "é^", "0=", "0>"]) + maybe(["+", "-", " ", ""]) + maybe(["z", "#", "", ""])
    specification += maybe(["0"]) + maybe(["1", "8", "12", "13"]) + maybe([",", "_"]) + maybe([".0", ".1", ".3", ".12"])
    specification += random.choice(["", "", "", "", "d", "s", "f", "f", "e", "g", "%", "x", "X", "b", "o", "E", "G", "F", "n"])
    row = (random.choice(values), specification)
    print(row, outcome(format, row))

for i in range(2500):
    pattern = "<%" + maybe(["-", "+", " ", "#", "0", "-0", "+0", "#0"]) + maybe(["1", "9"]) + maybe([".", ".2", ".8"])
    row = (pattern + random.choice("sdirafegxXoEG") + ">", random.choice(values))
    print(row, outcome(lambda pattern, value: pattern % value, row))

patterns = ["", "%", "%%", "%s %s", "%(a)s %(b)05.1f", "%*d", "%c", "%y", "100%% %s", "%(a"]
sweep([lambda pattern, value: pattern % value], patterns, [(), 65, "A", (5, 3), {"a": 1, "b": 2}])
patterns = ["{}", "{} {} {}", "{1}{0}", "{0}{}", "{}{0}", "{{}}", "{", "}", "{0", "{!r:>6}", "{:{}}", "{name}", "{0[1]}"]
patterns += ["{0[9]}", "{1:03}", "{0!a}", "{0!x}", "{3}", "{0:^{1}}|", "{0.missing}", "{:c}"]
sweep([lambda pattern: pattern.format("né", 5), lambda pattern: pattern.format(66, 3, name=[2])], patterns)
