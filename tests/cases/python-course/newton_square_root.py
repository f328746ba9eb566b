def square_root(x, tolerance=1e-12):
    guess, steps = x / 2, 0
    while abs(guess * guess - x) > tolerance * x:
        guess = (guess + x / guess) / 2
        steps += 1
    return guess, steps


for x in [2, 144, 0.01, 1e10]:
    root, steps = square_root(x)
    print(f"{x=} {root=} {steps = } {root:.3e}")
