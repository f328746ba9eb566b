def ask_for_a_name():
    print("asked")
    return "Ada"


def greet(name):
    print("Hello,", name or ask_for_a_name())


greet("Grace")
greet("")
