height = int(input("Height: "))
for i in range(1, height + 1):
    print(" " * (height - i) + "*" * (2 * i - 1))
for i in range(height, 0, -1):
    for j in range(1, i + 1):
        print(j, end=" ")
    print()
