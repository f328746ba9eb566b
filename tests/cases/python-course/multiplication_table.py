size = 6
print("   |" + "".join(f"{n:4}" for n in range(1, size + 1)))
print("---+" + "-" * 4 * size)
for i in range(1, size + 1):
    print(f"{i:2} |", end="")
    for j in range(1, size + 1):
        print("{:{width}d}".format(i * j, width=4), end="")
    print("")
