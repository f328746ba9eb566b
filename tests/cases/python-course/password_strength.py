def problems(password):
    rules = {
        "eight characters": len(password) >= 8,
        "a digit": any(c.isdigit() for c in password),
        "a capital": password != password.lower(),
        "a symbol": bool(set(password) & set("!?#%")),
    }
    return [rule for rule, holds in rules.items() if not holds]


for attempt in range(3):
    missing = problems(input("Password: "))
    if not missing:
        print("Strong")
        break
    print("It needs", ", ".join(missing))
