board = [[" "] * 3 for _ in range(3)]


def winner():
    lines = board + [list(column) for column in zip(*board)]
    lines.append([board[i][i] for i in range(3)])
    lines.append([board[i][2 - i] for i in range(3)])
    for line in lines:
        if line[0] != " " and line.count(line[0]) == 3:
            return line[0]


player = "X"
while not winner():
    row, column = (int(n) for n in input(player + ": ").split())
    if board[row][column] != " ":
        print("Taken")
        continue
    board[row][column] = player
    player = "O" if player == "X" else "X"
print("\n-+-+-\n".join("|".join(row) for row in board))
print(winner() + " wins")
