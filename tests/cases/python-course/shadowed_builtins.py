list = input().split()
sum = sum(int(item) for item in list)
max = 0
for str in list:
    if len(str) > max:
        max = len(str)
input = input("Again? ")
print(list, sum, max, input)
