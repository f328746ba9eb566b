import random

random.seed(7)
secret = random.randint(1, 100)
tries = 0
while True:
    text = input("Guess: ")
    if not text.isdigit():
        print("Please type a number")
        continue
    guess = int(text)
    tries += 1
    if guess < secret:
        print("Too low")
    elif guess > secret:
        print("Too high")
    else:
        break
print("Got it in %d tries" % tries)
