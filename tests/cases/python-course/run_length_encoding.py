def encode(text):
    pairs = []
    previous = None
    for character in text:
        if character == previous:
            pairs[-1][1] += 1
        else:
            pairs.append([character, 1])
        previous = character
    return pairs


encoded = encode("aaabccddddé")
print(encoded, "".join(c * n for c, n in encoded))
