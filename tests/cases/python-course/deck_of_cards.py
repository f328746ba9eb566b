import random


class Card(object):
    RANKS = [str(n) for n in range(2, 11)] + list("JQKA")
    SUITS = "♣♦♥♠"

    def __init__(self, rank, suit):
        self.rank = rank
        self.suit = suit

    def __repr__(self):
        return self.RANKS[self.rank] + Card.SUITS[self.suit]


random.seed(2027)
deck = [Card(rank, suit) for suit in range(4) for rank in range(13)]
random.shuffle(deck)
hands = {name: [deck.pop() for _ in range(5)] for name in ("North", "South")}
for name, hand in hands.items():
    hand.sort(key=lambda card: (card.rank, card.suit), reverse=True)
    print(name, hand)
print(len(deck), "left")
