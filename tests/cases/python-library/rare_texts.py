for word in ["ﬁne ﬄ", "straße", "ŉa ǰ ΐ և ẚ ﬗ", "aﬆ"]:
    print(word.upper(), word.title(), word.capitalize(), word.swapcase(), word.casefold(), word.lower())
print(OSError(2, "gone"), FileNotFoundError(2, "gone", "a.txt"), OSError("only"), ValueError(2, "pair"))
