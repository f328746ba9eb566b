celsius = float(input("Temperature in Celsius: "))
fahrenheit = celsius * 9 / 5 + 32
print(f"{celsius}°C is {fahrenheit:.1f}°F")
if fahrenheit > 86:
    print("It's hot!")
elif fahrenheit < 50:
    print("It's cold!")
else:
    print("Pleasant.")
