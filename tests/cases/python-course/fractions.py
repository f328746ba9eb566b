from math import gcd


class Fraction:
    def __init__(self, top, bottom=1):
        if bottom == 0:
            raise ZeroDivisionError("a fraction cannot have 0 below")
        common = gcd(top, bottom) * (1 if bottom > 0 else -1)
        self.top = top // common
        self.bottom = bottom // common

    def __add__(self, other):
        if isinstance(other, int):
            other = Fraction(other)
        return Fraction(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    __radd__ = __add__

    def __mul__(self, other):
        return Fraction(self.top * other.top, self.bottom * other.bottom)

    def __neg__(self):
        return Fraction(-self.top, self.bottom)

    def __eq__(self, other):
        return (self.top, self.bottom) == (other.top, other.bottom)

    def __float__(self):
        return self.top / self.bottom

    def __str__(self):
        return str(self.top) if self.bottom == 1 else "%d/%d" % (self.top, self.bottom)


half = Fraction(2, 4)
print(half + Fraction(1, 3), -half * half, 1 + half, half == Fraction(-1, -2), half != half)
harmonic = sum(Fraction(1, n) for n in range(1, 8))
print(harmonic, float(harmonic))
