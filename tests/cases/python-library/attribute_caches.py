class Animal:
    legs = 4

    def __init__(self, name):
        self.name = name

    def speak(self):
        return "..."


class Dog(Animal):
    def speak(self):
        return "woof" + super().speak()


class Bird(Animal):
    legs = 2

    def __init__(self, name):
        self.wings = 2
        super().__init__(name)


def roll_call():
    for turn in range(3):
        answers = [(animal.name, animal.legs, animal.speak()) for animal in animals]
    print(answers)


animals = [Dog("Rex"), Dog("Fido"), Bird("Tweety"), Animal("Generic")]
roll_call()
Animal.speak = lambda self: "!"
roll_call()
Bird.speak = lambda self: "tweet"
animals[0].legs = 3
roll_call()
animals[1].speak = lambda: "my own"
roll_call()
del animals[1].speak
del animals[0].legs
roll_call()
del animals[1].name
try:
    roll_call()
except AttributeError as error:
    print(error)
print(Dog, type(animals[2]).__name__, animals[0].speak == animals[0].speak, issubclass(Dog, (int, Animal)))
