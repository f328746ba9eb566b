class Node:
    def __init__(self, value, next=None):
        self.value = value
        self.next = next


class LinkedList:
    def __init__(self):
        self.head = None
        self.size = 0

    def append(self, value):
        self.size += 1
        if self.head is None:
            self.head = Node(value)
            return
        node = self.head
        while node.next:
            node = node.next
        node.next = Node(value)

    def reverse(self):
        previous, node = None, self.head
        while node != None:
            node.next, previous, node = previous, node, node.next
        self.head = previous

    def __len__(self):
        return self.size

    def __getitem__(self, index):
        if index >= self.size:
            raise IndexError(index)
        node = self.head
        for _ in range(index):
            node = node.next
        return node.value


numbers = LinkedList()
print(bool(numbers))
for n in [3, 1, "four"]:
    numbers.append(n)
numbers.reverse()
print(list(numbers), len(numbers), 1 in numbers)
print(numbers.head.next.next.next.value)
