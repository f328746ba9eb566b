from math import sqrt

for _ in range(3):
    a, b, c = [float(word) for word in input().split()]
    delta = b ** 2 - 4 * a * c
    if delta > 0:
        print("Two roots:", (-b - sqrt(delta)) / (2 * a), (-b + sqrt(delta)) / (2 * a))
    elif delta == 0:
        print("One root:", -b / (2 * a))
    else:
        print("No real root")
