def is_leap(year):
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


first, last = map(int, input("From, to: ").split(","))
print(*[year for year in range(first, last + 1) if is_leap(year)], sep=", ")
