# Merge sort with slices, insertion sort in place, and sorted with a key.
def merge_sort(items):
    if len(items) < 2:
        return items
    middle = len(items) // 2
    left, right = merge_sort(items[:middle]), merge_sort(items[middle:])
    merged = []
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
    return merged + left[i:] + right[j:]


def insertion_sort(items):
    for i in range(1, len(items)):
        j = i
        while j > 0 and items[j - 1] > items[j]:
            items[j - 1], items[j] = items[j], items[j - 1]
            j -= 1
    return items


seed = 5
numbers = []
for i in range(80000):
    seed = (seed * 1021 + 24631) % 1000003
    numbers.append(seed)

print(merge_sort(numbers)[::20000])
print(insertion_sort(numbers[:2500])[::500])
print(sorted(numbers, key=lambda n: n % 1000)[::20000])
