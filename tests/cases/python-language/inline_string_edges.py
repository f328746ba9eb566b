WORDS = ["", "a", "\0", "a\0", "b", "é", "?", "@", "\x7f", "abcdefg", "abcdefgh", "abcdefghi", "abcdefgh\0"]
WORDS += ["x" * 127, "x" * 128, "x" * 127 + "y", "x" * 130 + "z"]


def compare():
    for a in WORDS:
        copy = "".join(list(a))
        print(*[int(a == b) + 2 * (a < b) + 4 * (copy >= b) + 8 * (copy != b) for b in WORDS], sep="")
        print(a == "", a == "a", "abcdefgh" != a, a == "abcdefghi", a <= "a", "é" > a, a in ("a", "é", ""))
        print(a in "?a\x7f", a in "é@\0", a not in "", a in "abcdefgh", "a" in a, a[::-1][:9])


def cut(text, items):
    for start in [-99, -3, 0, 2, 99, True]:
        print([text[start:stop] for stop in [-99, -1, 0, 3, 99]], text[start:], items[:start], items[start:-1])


def take_apart(text):
    print(text.split(), text.split(","), text.split(" "), text.splitlines(), text.splitlines(True))
    print(text.count(","), text.replace(",", "é<>"), text.replace(" ", ""), [text.strip(), text.rstrip(", ")])
    print(text.find(",b"), text.startswith(",a"), text.endswith("long,"), text.endswith(("x", " ")))
    print([text.capitalize(), text.upper(), text.lower()], sorted(text)[:3])


def numbers():
    for n in [0, 9, 10, -1, 9999999, 10**7, 10**8 - 1, 10**8, 9223372036854775807, -9223372036854775807 - 1]:
        print(str(n), f"{n}", f"{n:09d}|{n:4}", "%.9d" % n, n in (0, -1))
    for text in ["7", "07", "/", ":", "", "٣", "1.", ".5", "1.2.3", "0.1", "123456789.12345", "1e3"]:
        for convert in [lambda: int(text), lambda: float(text)]:
            try:
                print(convert(), end=" ")
            except ValueError:
                print("no", end=" ")
    print([round(x) for x in [0.5, 1.5, -2.5, 2.6, 1e15 + 0.5, -0.4]])


compare()
cut("abcdefghijk", [1, 2, 3, 4])
cut("héllo", [])
for text in ["", ",", " ", ",a,b,,", "a\tb\x01c\x1fd\r\ne\x0b ", "exactly8 seven77,rather-too-long,", "É é,b\n"]:
    take_apart(text)
numbers()
