def solve(size, columns=()):
    if len(columns) == size:
        return [columns]
    solutions = []
    for column in range(size):
        if all(column != c and abs(column - c) != len(columns) - r for r, c in enumerate(columns)):
            solutions.extend(solve(size, columns + (column,)))
    return solutions


print(solve(4), len(solve(6)))
