pieces = ["a", "b", "ab", "A", "Z", " ", "  ", "\t", "\n", "\r\n", ",", "é", "É", "ß", "Ж", "я", "日", "😀", "1", "²", "_", "-", "'", '"', "\\", "\x00", "\xa0"]
texts = [random_text(pieces, 7) for i in range(120)] + ["ΟΔΟΣ ΣΑΣ", "they're bill's", "Title Case", "x" * 300 + "Yz"]
sweep([lambda s: (len(s), s.upper(), s.lower(), s.title(), s.capitalize(), s.swapcase(), s.casefold(), ascii(s)),
       lambda s: (s.isalpha(), s.isdigit(), s.isdecimal(), s.isnumeric(), s.isalnum(), s.isspace(), s.isascii()),
       lambda s: (s.isupper(), s.islower(), s.istitle(), s.isidentifier(), s.isprintable()),
       lambda s: (s.strip(), s.lstrip(), s.rstrip(), s.strip("aé "), s.split(), s.split(None, 1), s.rsplit(None, 1)),
       lambda s: (s.splitlines(), s.splitlines(True), s.expandtabs(4), s.zfill(6), s[::-1], sorted(s), "-".join(s)),
       lambda s: (s.center(7), s.center(8, "é"), s.ljust(5, "."), s.rjust(5), s * 3),
       lambda s: s.translate(str.maketrans("aé", "éa", " "))], texts)

haystacks = ["", "aaa", "abcabc", "a,b,,é,", "éaéa", "the quick brown fox, the end"]
needles = ["", "a", "aa", "é", ",", "the", "abc", 5]
sweep([lambda s, t: s.split(t), lambda s, t: (s.split(t, 1), s.rsplit(t, 1), s.rsplit(t)), lambda s, t: t in s,
       lambda s, t: (s.partition(t), s.rpartition(t)), lambda s, t: (s.replace(t, "<>"), s.replace(t, "", 2)),
       lambda s, t: (s.removeprefix(t), s.removesuffix(t)), lambda s, t: (s.index(t), s.rindex(t)),
       lambda s, t: s.startswith(("x", t)), lambda s, t: s.join(["1", t, "2"])], haystacks, needles)
sweep([lambda s, t, a, b: (s.find(t, a, b), s.rfind(t, a, b), s.count(t, a, b), s.startswith(t, a, b), s.endswith(t, a, b))],
      haystacks[:5], needles[:4], [None, 1, 3, 4, -2, 9], [None, 0, 3, -1])

for code in list(range(0x250)) + list(range(0x391, 0x3aa)) + list(range(0x400, 0x460)) + [0x2003, 0x20ac, 0x4e2d, 0x1f600, 0x10ffff]:
    character = chr(code)
    print(repr(character), ord(character), character.isalpha(), character.isspace(), character.lower() == character)

# Strings that grow from a common start share a buffer, and must not see each other's ends.
versions = ["x" * 250]
for i in range(400):
    versions.append(versions[-random.randint(1, min(3, len(versions)))] + random_text(pieces[:5] + ["é"], 3))
print([(len(s), s[-4:], s.count("a"), s == s[:], s.upper()[-2:], s.split()[-1][-3:]) for s in versions])
print(len(set(versions + [s[:-1] + s[-1] for s in versions])), [len(s) for s in sorted(versions)])
