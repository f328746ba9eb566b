def ask_age():
    while True:
        try:
            age = int(input("Age: "))
            assert 0 <= age <= 130, "that is not a human age"
        except ValueError:
            print("Digits only")
        except AssertionError as problem:
            print(problem)
        else:
            return age
        finally:
            print("(checked)")


age = ask_age()
print("Next year you will be " + str(age + 1))
