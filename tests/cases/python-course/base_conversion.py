DIGITS = "0123456789ABCDEF"


def convert(n, base):
    if n < base:
        return DIGITS[n]
    return convert(n // base, base) + DIGITS[n % base]


number = int(input("Number: "))
for base in 2, 8, 16:
    print(base, convert(number, base), int(convert(number, base), base))
print(bin(number), oct(number), hex(number), format(number, "016b"))
