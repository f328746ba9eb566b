sentence = "  the Quick brown fox; the lazy Dog  "
clean = sentence.strip()
print(clean.upper(), clean.title(), clean.swapcase(), sep="\n")
print(clean.find("fox"), clean.count("the"), clean.replace("the", "a", 1), clean.startswith("the"))
print(clean.split("; "), clean[4:9], clean[-3:], clean[::5], " ".join(reversed(clean.split())))
print("".join(word[0].upper() for word in clean.split()), sum(c in "aeiou" for c in clean))
print('She said "it\'s\tfine"', r"C:\new", """two
lines""")
