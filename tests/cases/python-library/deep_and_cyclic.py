cycle = [1]
cycle.append(cycle)
table = {"list": cycle}
table["self"] = table
print(cycle, table, (cycle,), cycle == cycle)

other = [1]
other.append(other)
try:
    print(cycle == other)
except RecursionError as error:
    print(error)

nested = []
for i in range(100000):
    nested = [nested, i]
try:
    print(len(repr(nested)))
except RecursionError as error:
    print(error)


class Node:
    def __init__(self, following, value):
        self.following = following
        self.value = value


# The collector runs several times while both chains are alive.
head = None
for i in range(100000):
    head = Node(head, str(i))
total = 0
while head is not None:
    total += int(head.value) - nested[1]
    head, nested = head.following, nested[0]
print(total, nested, [[1, [2]], "still", "works"])
