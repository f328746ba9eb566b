# A lending library: classes that hold dicts and lists, exceptions of their own, and a report.
class NotAvailable(Exception):
    pass


class Book:
    def __init__(self, title, copies):
        self.title = title
        self.copies = copies
        self.loans = 0

    def __str__(self):
        return f"{self.title} ({self.loans})"


class Library:
    def __init__(self):
        self.books = {}
        self.borrowed = {}

    def lend(self, reader, title):
        book = self.books[title]
        if book.copies == 0:
            raise NotAvailable(title)
        book.copies -= 1
        book.loans += 1
        self.borrowed.setdefault(reader, []).append(book)

    def take_back(self, reader):
        books = self.borrowed.get(reader, [])
        if books:
            books.pop(0).copies += 1


library = Library()
titles = ["Volume " + str(number) for number in range(300)]
for title in titles:
    library.books[title] = Book(title, len(title) - 4)

seed, refused = 3, 0
for day in range(450000):
    seed = (seed * 1021 + 24631) % 1000003
    reader = "reader" + str(seed % 97)
    if seed % 9 < 4:
        try:
            library.lend(reader, titles[seed // 7 % len(titles)])
        except NotAvailable:
            refused += 1
    else:
        library.take_back(reader)

popular = sorted(library.books.values(), key=lambda book: (-book.loans, book.title))
print(refused, ", ".join(str(book) for book in popular[:3]))
