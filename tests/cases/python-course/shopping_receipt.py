items = []
line = input()
while line:
    name, quantity, price = line.split(",")
    items.append({"name": name.strip().capitalize(), "quantity": int(quantity), "price": float(price)})
    line = input()
print("RECEIPT".center(30, "="))
for item in items:
    print("{name:.<16}{quantity:>3} x {price:7.2f}".format(name=item["name"], quantity=item["quantity"], price=item["price"]))
total = sum(item["quantity"] * item["price"] for item in items)
print(f"Total {total:.2f}, with {0.2:.0%} tax {total * 1.2:.2f}")
print("Dearest:", max(items, key=lambda item: item["price"])["name"])
