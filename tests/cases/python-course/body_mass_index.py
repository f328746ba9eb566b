import sys

weight = float(input("Weight (kg): "))
height = float(input("Height (m): "))
if height <= 0:
    print("Impossible height")
    sys.exit(2)
print(weight / height ** 2)
