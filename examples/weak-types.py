def label(short):
    if short:
        return "none"
    return [1, 2, 3]


mixed = [10, "ten"]
print(1 + label(True))
print(1 + mixed[0])
print(1 + mixed[1])
