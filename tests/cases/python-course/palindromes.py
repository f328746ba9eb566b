import sys

for line in sys.stdin:
    letters = "".join(c.lower() for c in line if c.isalnum())
    verdict = "is" if letters == letters[::-1] else "is not"
    print('"{}" {} a palindrome'.format(line.strip(), verdict))
