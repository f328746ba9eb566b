row = [0, 0]
grid = [row, row]
grid[0][1] = 7
copy = list(row)
copy.append("new")
print(grid)
print(copy)
