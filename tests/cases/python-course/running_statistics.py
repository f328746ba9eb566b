smallest = None
largest = None
total = 0
count = 0
while True:
    entry = input("Number or done: ")
    if entry == "done":
        break
    try:
        number = float(entry)
    except:
        print("Invalid input")
        continue
    if smallest is None or number < smallest:
        smallest = number
    if largest == None:
        largest = number
    elif number > largest:
        largest = number
    total = total + number
    count = count + 1
print(smallest, largest, total, round(total / count, 3))
