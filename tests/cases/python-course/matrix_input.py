def read_matrix():
    rows, columns = map(int, input().split())
    return [[int(x) for x in input().split()] for _ in range(rows)]


a = read_matrix()
b = read_matrix()
product = [[sum(x * y for x, y in zip(row, column)) for column in zip(*b)] for row in a]
for row in product:
    print(" ".join(str(value).rjust(4) for value in row))
