# Validate records, where one in eight raises through two calls and a finally.
class Invalid(Exception):
    pass


def check(value):
    if value % 8 == 0:
        raise Invalid("multiple of eight")
    return value % 100


def parse(value, log):
    try:
        return check(value) + 1
    finally:
        log[0] += 1


def main():
    seed, total, rejected, log = 1, 0, 0, [0]
    for i in range(1200000):
        seed = (seed * 1021 + 24631) % 1000003
        try:
            total += 1000 // (parse(seed, log) - 50)
        except Invalid:
            rejected += 1
        except ZeroDivisionError:
            total += 1
    print(total, rejected, log[0])


main()
