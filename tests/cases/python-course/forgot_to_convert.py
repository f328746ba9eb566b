def double(values):
    return [value * 2 for value in values]


answers = [input("First: "), input("Second: ")]
print(double(answers))
print(answers[0] + 1)
