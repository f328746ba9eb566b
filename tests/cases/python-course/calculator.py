def calculate(a, operator, b):
    if operator == "+":
        return a + b
    elif operator == "-":
        return a - b
    elif operator == "*":
        return a * b
    elif operator == "/":
        return a / b
    raise ValueError("unknown operator " + repr(operator))


while (line := input("> ")) != "quit":
    try:
        left, operator, right = line.split()
        print(calculate(float(left), operator, float(right)))
    except ZeroDivisionError as error:
        print("Oops:", error)
    except ValueError as error:
        print("Bad input:", error)
