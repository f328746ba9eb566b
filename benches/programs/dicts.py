# Dicts and sets with integer and tuple keys: a memo table and a search of a grid.
def collatz(n, memo):
    if n not in memo:
        memo[n] = 1 + collatz(n // 2 if n % 2 == 0 else 3 * n + 1, memo)
    return memo[n]


def distances(size, walls):
    found = {(0, 0): 0}
    frontier = [(0, 0)]
    while frontier:
        following = []
        for x, y in frontier:
            for cell in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]:
                if 0 <= cell[0] < size and 0 <= cell[1] < size and cell not in walls and cell not in found:
                    found[cell] = found[(x, y)] + 1
                    following.append(cell)
        frontier = following
    return found


memo = {1: 1}
print(max(collatz(n, memo) for n in range(1, 100000)), len(memo))

walls = {(x, y) for x in range(200) for y in range(200) if (x * x + 3 * y) % 7 == 5}
histogram = {}
for attempt in range(4):
    for cell, distance in distances(200, walls).items():
        histogram[distance] = histogram.get(distance, 0) + 1
print(len(histogram), max(histogram.values()))
