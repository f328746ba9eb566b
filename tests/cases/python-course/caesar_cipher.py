def shift(text, key):
    result = ""
    for char in text:
        if char.isupper():
            result += chr((ord(char) - 65 + key) % 26 + 65)
        elif char.islower():
            result += chr((ord(char) - ord("a") + key) % 26 + ord("a"))
        else:
            result += char
    return result


message = input("Message: ")
key = int(input("Key: "))
secret = shift(message, key)
print(secret)
print(shift(secret, -key))
