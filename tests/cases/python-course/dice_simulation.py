import random as rng

rng.seed(1)
totals = [0] * 13
for _ in range(600):
    totals[rng.randint(1, 6) + rng.randrange(1, 7)] += 1
for total, count in list(enumerate(totals))[2:]:
    print(f"{total:>2} {count / 600:6.1%} {'#' * (count // 5)}")
inside = sum(1 for _ in range(500) if rng.random() ** 2 + rng.random() ** 2 <= 1)
print("pi is about", 4 * inside / 500)
