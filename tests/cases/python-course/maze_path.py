grid = [list(input()) for _ in range(int(input()))]
queue = [((0, 0), 0)]
seen = {(0, 0)}
answer = None
while queue and answer is None:
    (row, column), distance = queue.pop(0)
    if grid[row][column] == "E":
        answer = distance
    for dr, dc in [(0, 1), (1, 0), (0, -1), (-1, 0)]:
        r, c = row + dr, column + dc
        if 0 <= r < len(grid) and 0 <= c < len(grid[0]) and grid[r][c] != "#" and (r, c) not in seen:
            seen.add((r, c))
            queue.append(((r, c), distance + 1))
print("No way out" if answer is None else f"{answer + 1} cells")
