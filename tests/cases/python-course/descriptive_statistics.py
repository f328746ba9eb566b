data = [12, 7.5, 3, 12, 9, 21, 3, 12]
mean = sum(data) / len(data)
ordered = sorted(data)
middle = len(ordered) // 2
median = ordered[middle] if len(ordered) % 2 else (ordered[middle - 1] + ordered[middle]) / 2
mode = max(data, key=data.count)
deviation = (sum((x - mean) ** 2 for x in data) / (len(data) - 1)) ** 0.5
print(mean, median, mode, deviation, max(data) - min(data))
print(round(2.5), round(3.5), round(deviation, 2), 7 // 2.0, -7 % 3, 2 ** -1, 0.1 + 0.2)
