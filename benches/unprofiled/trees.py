# A binary search tree of objects, and the permutations of a list.
class Node:
    def __init__(self, key):
        self.key = key
        self.left = None
        self.right = None


def insert(node, key):
    if node is None:
        return Node(key)
    if key < node.key:
        node.left = insert(node.left, key)
    else:
        node.right = insert(node.right, key)
    return node


def height(node):
    return 0 if node is None else 1 + max(height(node.left), height(node.right))


def permutations(items):
    if len(items) <= 1:
        return [items]
    result = []
    for index, item in enumerate(items):
        for rest in permutations(items[:index] + items[index + 1 :]):
            result.append([item] + rest)
    return result


seed = 2
for attempt in range(6):
    root = None
    for i in range(20000):
        seed = (seed * 1021 + 24631) % 1000003
        root = insert(root, seed)
    print(height(root))
print(permutations(list(range(8)))[12345])
