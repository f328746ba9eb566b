def sum_of_squares():
    total = 0
    i = 1
    while i <= 100:
        total = total + i * i
        i = i + 1
    return total


print(sum_of_squares())
