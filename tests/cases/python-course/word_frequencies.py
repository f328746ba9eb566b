import string
import sys

counts = {}
for word in sys.stdin.read().lower().split():
    word = word.strip(string.punctuation)
    counts[word] = counts.get(word, 0) + 1
ranking = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
for rank, (word, count) in enumerate(ranking[:4], start=1):
    print(f"{rank}. {word:8}{'*' * count}")
