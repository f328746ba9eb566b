# A Caesar cipher, palindromes and formatting: characters, slices and string methods.
def shift(text, amount):
    result = ""
    for letter in text:
        if letter.isalpha():
            base = ord("A") if letter.isupper() else ord("a")
            result += chr((ord(letter) - base + amount) % 26 + base)
        else:
            result += letter
    return result


def is_palindrome(word):
    word = word.lower().strip(".,")
    return word == word[::-1]


sentence = "Anna saw a kayak at noon, and Otto did not refer to the level of the river."
palindromes = vowels = width = 0
for number in range(12000):
    line = f"{number:05d} {shift(sentence, number)}"
    palindromes += sum(1 for word in line.split() if is_palindrome(word))
    vowels += line.count("e") + line.upper().find("A")
    width += len(line.replace(" ", "--"))
print(palindromes, vowels, width)
