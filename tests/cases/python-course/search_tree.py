class Tree:
    def __init__(self, key):
        self.key = key
        self.left = self.right = None


def insert(tree, key):
    if not tree:
        return Tree(key)
    if key < tree.key:
        tree.left = insert(tree.left, key)
    else:
        tree.right = insert(tree.right, key)
    return tree


def in_order(tree):
    return in_order(tree.left) + [tree.key] + in_order(tree.right) if tree else []


def height(tree):
    return 0 if tree is None else 1 + max(height(tree.left), height(tree.right))


root = None
for key in [50, 30, 70, 20, 40, 45, 80]:
    root = insert(root, key)
print(in_order(root), height(root), root.left.right.key)
