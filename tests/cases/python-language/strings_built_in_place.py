# A string that a loop adds to changes in place only while nothing else has seen it.
def prefixes(text):
    built, seen = "", []
    for i, letter in enumerate(text):
        built += letter
        if i % 3 == 0:
            seen.append(built)
    return seen, built


def lengths(piece, count):
    built, table = "<", {}
    for i in range(count):
        built = built + piece
        if i % 7 == 6:
            table[built] = len(built)
    return sorted(table.values()), built == "<" + piece * count, built[-3:], len(built)


def doubled(start):
    for _ in range(4):
        start += "x"
        start += start
    return start


def interrupted(words):
    line = ""
    for word in words:
        try:
            line += word
            line += str(10 // len(word))
        except ZeroDivisionError:
            copy = line
            line += "!"
            print(copy, line)
        finally:
            line += ","
    return line


def replaced():
    text = "a"
    for i in range(3):
        text += "b"
        text += (text := "c") + "d"
    return text


def unbound(words):
    for word in words:
        if word:
            text = word
        text += "."
    return text


print(prefixes("abcdéfgh\0ijklmnop"))
for piece in ["", "a", "é", "1234567", "12345678", "123456789", "€€"]:
    print(lengths(piece, 45))
original = "ab"
print(doubled(original), original, interrupted(["one", "", "three", ""]), replaced())
try:
    print(unbound(["a", "", ""]), unbound([""]))
except UnboundLocalError as error:
    print(error)
