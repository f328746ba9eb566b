words = "listen silent enlist google gogole cat act tac dog".split()
groups = {}
for word in words:
    groups.setdefault("".join(sorted(word)), []).append(word)
print([group for group in groups.values() if len(group) > 1])
lengths = {word: len(word) for word in words if "g" in word}
print(lengths, {length: word for word, length in lengths.items()})
