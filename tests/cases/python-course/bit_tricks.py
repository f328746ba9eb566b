def count_ones(n):
    ones = 0
    while n:
        n &= n - 1
        ones += 1
    return ones


READ, WRITE, RUN = 1 << 2, 1 << 1, 1
mode = READ | RUN
mode ^= WRITE
print(mode, bool(mode & WRITE), ~mode, mode >> 1, count_ones(0xFF0F), 0b1010, 0o17, 1_000_000)
print([f"{n ^ n >> 1:03b}" for n in range(8)])
