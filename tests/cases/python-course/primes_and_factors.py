import math


def is_prime(n):
    if n < 2:
        return False
    for divisor in range(2, int(math.sqrt(n)) + 1):
        if n % divisor == 0:
            return False
    return True


def factors(n):
    found, divisor = {}, 2
    while n > 1:
        while n % divisor == 0:
            found[divisor] = found.setdefault(divisor, 0) + 1
            n //= divisor
        divisor += 1
    return found


print(list(filter(is_prime, range(50))))
print(" * ".join(f"{prime}^{power}" for prime, power in factors(3960).items()))
