numbers = [1, 2, 3, 4, 5, 6]
for number in numbers:
    numbers.remove(number)
print(numbers)

for number in numbers:
    if len(numbers) < 8:
        numbers.append(number * 10)
print(numbers)

for number in reversed(numbers):
    print(number, end=" ")
    del numbers[-2:]
print(numbers)

iterator = iter(numbers)
print(list(iterator))
numbers.append(1)
print(next(iterator, "an iterator that has ended stays ended"))

ages = {"ada": 36, "alan": 41}
for name in ages:
    ages[name] += 1
print(ages)
try:
    for name, age in ages.items():
        del ages[name]
except RuntimeError as error:
    print(error, ages)
try:
    for name in ages:
        ages[name.upper() + "!"] = ages.pop(name)
except RuntimeError as error:
    print(error)

seen = {1, 2}
try:
    for member in seen:
        seen.add(member + 10)
except RuntimeError as error:
    print(error)

names = ages.keys()
ages["grace"] = 85
print(names)


def meddle(item):
    letters.append(item)
    return item


letters = ["b", "a"]
try:
    letters.sort(key=meddle)
except ValueError as error:
    print(error, letters)
try:
    letters.sort(key=int)
except ValueError as error:
    print(error, letters)


class Eraser:
    def __eq__(self, other):
        victims.clear()
        return False


victims = [Eraser(), Eraser(), Eraser()]
print(0 in victims, victims)
