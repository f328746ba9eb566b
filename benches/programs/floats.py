# The Mandelbrot set and a numerical integral: floating-point arithmetic.
import math


def escape_time(cx, cy, limit):
    x = y = 0.0
    for step in range(limit):
        if x * x + y * y > 4.0:
            return step
        x, y = x * x - y * y + cx, 2 * x * y + cy
    return limit


def integrate(f, low, high, pieces):
    width = (high - low) / pieces
    total = 0
    for i in range(pieces):
        total += f(low + (i + 0.5) * width)
    return total * width


SIZE = 260
print(sum(escape_time(3 * i / SIZE - 2, 3 * j / SIZE - 1.5, 120) for i in range(SIZE) for j in range(SIZE)))
print(f"{integrate(lambda x: math.sqrt(1 - x ** 2), -1, 1, 400000):.6f}")
print(f"{integrate(math.sin, 0, math.pi, 400000):.6f}")
