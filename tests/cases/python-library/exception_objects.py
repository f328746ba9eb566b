import sys


class Overdrawn(ValueError):
    def __init__(self, balance, amount):
        super().__init__(f"cannot take {amount} from {balance}")
        self.missing = amount - balance


class Quiet(Exception):
    pass


for error in [Overdrawn(5, 8), Quiet(), Quiet(1, "two"), KeyError("key"), ValueError(["list"])]:
    try:
        raise error
    except (LookupError, Quiet) as caught:
        print("first:", caught, repr(caught), caught.args)
    except Exception as caught:
        print("second:", caught, repr(caught), caught.args)

try:
    sys.exit(3)
except SystemExit as caught:
    print(caught.code)


def churn():
    # A pending exception must outlive collections, and other exceptions, during a finally block.
    try:
        raise Overdrawn(1, 10)
    finally:
        for i in range(40000):
            try:
                raise Quiet(str(i))
            except Quiet:
                pass


try:
    churn()
except Overdrawn as caught:
    print(caught, caught.missing)
    raise Quiet("the end") from caught
