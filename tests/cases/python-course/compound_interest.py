principal = float(input("Principal: "))
rate = float(input("Rate in %: ")) / 100
years = int(input("Years: "))
print("\n%4s %12s" % ("Year", "Balance"))
for year in range(1, years + 1):
    print("%4d %12.2f" % (year, principal * (1 + rate) ** year))
