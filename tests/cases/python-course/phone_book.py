book = dict()
while True:
    command, *rest = input().split()
    if command == "add":
        book[rest[0]] = rest[1]
    elif command == "remove":
        del book[rest[0]]
    elif command == "list":
        print(book, list(book.keys()), len(book))
