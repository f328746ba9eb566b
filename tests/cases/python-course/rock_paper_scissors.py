from random import choice, seed

seed(2)
BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}
score = [0, 0]
for round_number in range(1, 5):
    mine, yours = choice(list(BEATS)), input().lower()
    if mine == yours:
        outcome = "draw"
    else:
        won = BEATS[yours] == mine
        score[not won] += 1
        outcome = ["you lose", "you win"][won]
    print(f"Round {round_number}: {yours} against {mine}, {outcome}")
print("You {0}, me {1}".format(*score))
