class Dog:
    def eat(self, food):
        print("eats", food)


class Puppy(Dog):
    pass


class Stone:
    pass


def fetch():
    print("fetching")
    return "bone"


toy = Stone()
toy.add = print
for thing in [Dog(), Puppy(), Stone(), toy, {}, set(), None]:
    for action in [lambda: thing.eat(fetch()), lambda: thing.add(fetch())]:
        try:
            action()
        except AttributeError as error:
            print(error)
