# The edit distance between pairs of words, by dynamic programming.
def distance(first, second):
    table = [[0] * (len(second) + 1) for _ in range(len(first) + 1)]
    for i in range(len(first) + 1):
        for j in range(len(second) + 1):
            if i == 0 or j == 0:
                table[i][j] = i + j
            elif first[i - 1] == second[j - 1]:
                table[i][j] = table[i - 1][j - 1]
            else:
                table[i][j] = 1 + min(table[i - 1][j], table[i][j - 1], table[i - 1][j - 1])
    return table[-1][-1]


words = ["".join("acgt"[(n * n * k + k * k // 3) % 4] for k in range(20 + n % 15)) for n in range(45)]
print(sum(distance(a, b) for a in words for b in words))
