total = 0


def add_all(numbers):
    global total
    for number in numbers:
        if number > 0:
            doubled = number * 2
            total += doubled
    return total


print(add_all([3, -1, 4]))
