import sys

name = input("Name? ")
width, height = map(int, input().split())
print(name, len(name), width * height, sep=" | ", end=".\n")
print(repr(sys.stdin.readline()), repr(sys.stdin.read(2)))
for line in sys.stdin:
    sys.stdout.write(line.upper())
print()
print("to the error stream", file=sys.stderr)
print(sys.argv[1:])
try:
    input()
except EOFError as error:
    print(error)
sys.exit("goodbye")
