VALUES = [(1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"),
          (50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")]


def to_roman(number: int) -> str:
    """Writes a number as the Romans did."""
    parts: list[str] = []
    for value, symbol in VALUES:
        while number >= value:
            parts += [symbol]
            number -= value
    return "".join(parts)


def main() -> None:
    for word in input().split():
        print(word, to_roman(int(word)), sep=" -> ")


if __name__ == "__main__":
    main()
