class Money:
    def __init__(self, cents):
        self.cents = cents

    def __repr__(self):
        return f"Money({self.cents})"

    def __str__(self):
        return f"${self.cents / 100:.2f}"

    def __format__(self, specification):
        return format(str(self), specification)

    def __eq__(self, other):
        return self.cents == other.cents if isinstance(other, Money) else NotImplemented

    def __hash__(self):
        return hash(self.cents)

    def __lt__(self, other):
        return self.cents < other.cents

    def __add__(self, other):
        return Money(self.cents + other.cents) if isinstance(other, Money) else NotImplemented

    def __radd__(self, other):
        return self if other == 0 else NotImplemented

    def __rmul__(self, times):
        return Money(self.cents * times)

    def __neg__(self):
        return Money(-self.cents)

    def __bool__(self):
        return self.cents != 0


class Countdown:
    def __init__(self, left):
        self.left = left

    def __iter__(self):
        return self

    def __next__(self):
        if self.left == 0:
            raise StopIteration
        self.left -= 1
        return self.left


class Shelf:
    def __init__(self):
        self.books = []

    def __len__(self):
        return len(self.books)

    def __getitem__(self, index):
        return self.books[index]

    def __setitem__(self, index, book):
        self.books[index] = book

    def __iadd__(self, book):
        self.books.append(book)
        return self

    def __eq__(self, other):
        return "perhaps"

    def __call__(self, index, mark="!"):
        return self[index] + mark


wallet = [Money(250), Money(5), Money(250), Money(0)]
print(wallet[0], wallet, f"{wallet[1]:>8}|{wallet[1]!r}", "{0.cents}".format(wallet[0]))
print(sum(wallet), 3 * wallet[1], -wallet[0], sorted(wallet), max(wallet), wallet[0] > wallet[1])
print(len(set(wallet)), {Money(5): "found"}[wallet[1]], wallet.count(Money(250)), wallet[0] != 250)
print(list(filter(None, wallet)), list(zip(Countdown(3), "abcd")), 1 in Countdown(3))

shelf = Shelf()
print(bool(shelf))
shelf += "Emma"
shelf += "Ulysses"
shelf[0] = "Persuasion"
print(list(shelf), list(reversed(shelf)), "Ulysses" in shelf, shelf == 1, shelf != 1, shelf(1), shelf(0, mark="?"))

failures = [
    lambda things: things[0] + 1,
    lambda things: "a" + things[0],
    lambda things: things[0] <= things[0],
    lambda things: hash(things[1]),
    lambda things: len(things[0]),
    lambda things: things[0].dollars,
    lambda things: things[1](),
    lambda things: things[1](1, 2, 3),
    lambda things: things[1](1, index=2),
    lambda things: things[1](1, colour=2),
    lambda things: things[0](),
    lambda things: next(things[2]),
]
for failure in failures:
    try:
        failure([wallet[0], shelf, Countdown(0)])
    except Exception as error:
        print(repr(error))
