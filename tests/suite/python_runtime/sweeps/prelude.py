# Stands before each sweep. A sweep applies operations to many values, and prints each outcome.
import math
import random

LARGEST = 9223372036854775807
INFINITY = float("inf")
random.seed(2)


def overflows(value):
    if isinstance(value, tuple):
        return any(overflows(item) for item in value)
    return isinstance(value, int) and (value > LARGEST or value < -LARGEST - 1)


def outcome(function, arguments):
    try:
        if len(arguments) == 1:
            result = function(arguments[0])
        elif len(arguments) == 2:
            result = function(arguments[0], arguments[1])
        elif len(arguments) == 3:
            result = function(arguments[0], arguments[1], arguments[2])
        else:
            result = function(arguments[0], arguments[1], arguments[2], arguments[3])
        # CPython goes on where 64 bits end.
        return "OverflowError" if overflows(result) else repr(result)
    except OverflowError:
        return "OverflowError"
    except Exception as error:
        return type(error).__name__ + ": " + str(error)


def sweep(functions, *columns):
    """Tries each function on every combination of one value from each column."""
    rows = [()]
    for column in columns:
        rows = [row + (value,) for row in rows for value in column]
    for number, function in enumerate(functions):
        for row in rows:
            print(number, row, outcome(function, row))


def random_text(pieces, most):
    return "".join([random.choice(pieces) for i in range(random.randint(0, most))])

