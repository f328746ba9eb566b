def search(items, wanted, low=0, high=None):
    if high is None:
        high = len(items) - 1
    if low > high:
        return None
    middle = (low + high) // 2
    if items[middle] == wanted:
        return middle
    if items[middle] < wanted:
        return search(items, wanted, middle + 1, high)
    return search(items, wanted, high=middle - 1, low=low)


squares = [n * n for n in range(20)]
for wanted in (0, 49, 50, 361):
    position = search(squares, wanted)
    if position is not None:
        print(wanted, "is number", position + 1)
    else:
        print(wanted, "is missing")
