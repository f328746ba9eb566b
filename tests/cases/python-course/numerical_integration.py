from math import *


def integrate(f, a, b, n=200):
    width = (b - a) / n
    return width * sum([f(a + (i + 0.5) * width) for i in range(n)])


def derivative(f, h=1e-6):
    return lambda x: (f(x + h) - f(x - h)) / (2 * h)


print(round(integrate(sin, 0, pi), 4), round(integrate(lambda x: x ** 3, 0, 2, n=1000), 4))
print(round(derivative(exp)(1), 5), round(e, 5), floor(-2.5), ceil(2.1), factorial(10))
