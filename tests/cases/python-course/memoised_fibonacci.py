def fibonacci(n, known={0: 0, 1: 1}):
    if n not in known:
        known[n] = fibonacci(n - 1) + fibonacci(n - 2)
    return known[n]


print([fibonacci(n) for n in range(10)], fibonacci(90))
print(fibonacci(40) / fibonacci(39))
