def permutations(text):
    if len(text) <= 1:
        return [text]
    return [first + rest for i, first in enumerate(text) for rest in permutations(text[:i] + text[i + 1:])]


def subsets(items):
    result = [[]]
    for item in items:
        result += [subset + [item] for subset in result]
    return result


print(permutations("abc"), sorted(set(permutations("aab"))))
print(subsets([1, 2, 3]))
