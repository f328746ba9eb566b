word = "compiler"
found = set()
lives = 3
while lives > 0:
    print(" ".join([letter if letter in found else "_" for letter in word]))
    if all(letter in found for letter in word):
        print("You win")
        break
    guess = input("Letter: ")
    if guess in found:
        print("Already tried")
    elif guess not in word:
        lives -= 1
    found.add(guess)
else:
    print("You lose; tried", sorted(found))
