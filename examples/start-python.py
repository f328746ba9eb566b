# Point at a name to see its inferred type.
def squares(count):
    result = []
    for i in range(count):
        result.append(i * i)
    return result


print(squares(5))
