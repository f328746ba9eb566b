def make_counter(step=1):
    count = 0

    def advance():
        nonlocal count
        count += step
        return count

    return advance


def twice(function):
    def wrapper(*arguments):
        return function(function(*arguments))

    return wrapper


ones, tens = make_counter(), make_counter(10)
print(ones(), ones(), tens(), ones(), tens())
print(twice(lambda s: s + "!")("hey"), twice(abs)(-3))
