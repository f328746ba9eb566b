# version1.o is this program, compiled when objects first had format version 1.
class Tally:
    def __init__(self):
        self.counts = {}

    def add(self, word):
        self.counts[word] = self.counts.get(word, 0) + 1


def report(text):
    tally, seen = Tally(), set()
    for word in text.split():
        tally.add(word[:2] + "!")
        seen.add((word, len(word)))
    for key, count in tally.counts.items():
        print(key, count, key in tally.counts, ("to", 2) in seen, tally.counts[key])


report("to be or not to be that is the question")
