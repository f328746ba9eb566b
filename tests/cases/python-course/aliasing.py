def add_item(item, basket=[]):
    basket.append(item)
    return basket


def rebind(numbers):
    numbers = numbers + [0]


def change(numbers):
    numbers += [0]


a = [1, 2, 3]
b, c = a, a[:]
rebind(a)
change(a)
b[0] = "one"
print(a, b, c, a is b, a == c)
print(add_item(1), add_item(2), add_item(3, []))
del a[1:3]
a[1:] = "xy"
print(b)
point = (1, 2)
try:
    point[0] = 5
except TypeError as error:
    print(error)
