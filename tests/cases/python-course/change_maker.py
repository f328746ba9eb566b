cents = round(float(input("Amount: ")) * 100)
for name, value in (("dollar", 100), ("quarter", 25), ("dime", 10), ("nickel", 5), ("penny", 1)):
    number, cents = divmod(cents, value)
    if number:
        print(number, name + ("s" if number > 1 else ""))
