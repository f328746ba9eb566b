def loop():
    for i in range(4):
        try:
            try:
                if i == 0:
                    continue
                if i == 1:
                    raise KeyError(i)
                if i == 3:
                    return "returned", i
            finally:
                print("inner", i)
        except (IndexError, KeyError) as error:
            print("caught", repr(error))
        else:
            print("else", i)
        finally:
            print("outer", i)

def overridden():
    try:
        return 1.5
    finally:
        return 2

def kept():
    x = 1.5
    try:
        return x
    finally:
        x = "changed"
        try:
            [][0]
        except IndexError:
            print([0] * 3)

def typed():
    x = 1
    while True:
        try:
            x = "text"
            int(x)
            x = 2
        except ValueError:
            break
        finally:
            x = x * 2
    return x

def again():
    try:
        1 // 0
    except ZeroDivisionError:
        try:
            {}["k"]
        except KeyError:
            pass
        raise

print(loop(), overridden(), kept(), typed())
try:
    again()
except ArithmeticError as error:
    print(type(error).__name__, error)
try:
    try:
        pass
    except ValueError:
        print("never")
    else:
        raise ValueError("from else") from None
except ValueError as error:
    print(error)
def deep(n):
    return deep(n + 1)
for attempt in range(2):
    try:
        deep(0)
    except RecursionError as error:
        print(error)
def count(n):
    return 0 if n == 0 else 1 + count(n - 1)
print(count(990))
try:
    raise StopIteration
except Exception as error:
    print(repr(error))
try:
    exit(3)
finally:
    print("last words")
