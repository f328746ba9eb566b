bounds = [None, 0, 2, 5, 9, -1, -3, -9, LARGEST]
steps = [None, 2, -1, -2, 0, -LARGEST]


def assign(start, stop, step, values):
    items = [0, 1, 2, 3, 4]
    items[start:stop:step] = items if values is None else values
    return items


def delete(start, stop, step):
    items = [0, 1, 2, 3, 4]
    del items[start:stop:step]
    return items


cut = lambda sequence, start, stop, step: sequence[start:stop:step]
sweep([cut], ["abcde", "añ€😀z", [0, 1, 2, 3, 4], (0, 1, 2)], bounds, bounds, steps)
sweep([cut], [range(10, 0, -3)], bounds, bounds, steps[:5])
sweep([assign], bounds[:7], bounds[:7], steps[:4], [[], "xy", None])
sweep([delete], bounds, bounds, steps)
sweep([cut], [None, 5, {}, "a", [1]], [None, 1.0, "a"], [None], [None])
sweep([lambda sequence, index: sequence[index]], ["añ€😀z", "ab", [1, 2], (1,), range(3, 9, 2)], range(-6, 6))
sweep([lambda a, b, c: (list(range(a, b, c)), len(range(a, b, c)), 3 in range(a, b, c), list(reversed(range(a, b, c))))],
      [0, 7, -3], [0, 4, -5], [1, 3, -2, 0])
