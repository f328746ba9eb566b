class InsufficientFunds(Exception):
    def __init__(self, missing):
        super().__init__(f"{missing:.2f} short")
        self.missing = missing


class Account:
    def __init__(self, owner, balance=0):
        self.owner = owner
        self.__balance = balance

    def deposit(self, amount):
        if amount <= 0:
            raise ValueError("the amount must be positive")
        self.__balance += amount

    def withdraw(self, amount):
        if amount > self.__balance:
            raise InsufficientFunds(amount - self.__balance)
        self.__balance -= amount

    def __str__(self):
        return f"{self.owner}: ${self.__balance:,.2f}"


account = Account(input("Name: ").title())
choice = ""
while choice != "q":
    choice = input("(d)eposit, (w)ithdraw, (q)uit: ").strip().lower()
    try:
        if choice == "d":
            account.deposit(float(input("Amount: ")))
        elif choice == "w":
            account.withdraw(float(input("Amount: ")))
    except InsufficientFunds as e:
        print("Refused,", e, e.missing)
    except ValueError as e:
        print(e)
    print(account)
try:
    print(account.__balance)
except AttributeError as e:
    print(e)
