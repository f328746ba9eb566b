operations = {"+": lambda a, b: a + b, "-": lambda a, b: a - b, "*": lambda a, b: a * b, "max": max}
for line in range(3):
    stack = []
    for token in input().split():
        if token in operations:
            right = stack.pop()
            stack.append(operations[token](stack.pop(), right))
        else:
            stack.append(int(token))
    print(stack)
