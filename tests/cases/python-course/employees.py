class Employee:
    raise_rate = 1.04

    def __init__(self, name, pay):
        self.name, self.pay = name, pay

    def apply_raise(self):
        self.pay = int(self.pay * self.raise_rate)

    def describe(self):
        return "{} earns {:,}".format(self.name, self.pay)


class Manager(Employee):
    raise_rate = 1.1

    def __init__(self, name, pay, team=None):
        super().__init__(name, pay)
        self.team = [] if team is None else team

    def describe(self):
        return super().describe() + " and leads " + (", ".join(e.name for e in self.team) or "nobody")


ann = Employee("Ann", 50000)
staff = [ann, Manager("Max", 90000, [ann]), Manager("Sue", 70000)]
ann.raise_rate = 2
ann.nickname = "A"
for person in staff:
    person.apply_raise()
    print(person.describe(), hasattr(person, "nickname"), getattr(person, "nickname", "-"))
