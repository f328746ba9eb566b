class Base:
    kind = "base"
    def __init__(self, value=1):
        self.value = value
    def twice(self):
        return self.once() + self.once()
    def once(self):
        return self.value
    def later(self):
        self.extra = "set"
    def collect(self, into=[]):
        into.append(self.value)
        return into

class Text(Base):
    def once(self):
        return str(self.value)

class Other:
    def __init__(self):
        self.padding = 0
        self.value = 2.5
        self.action = lambda n: n + self.value
    def twice(self):
        return "other"
    def append(self, item):
        return "own append"
    def __eq__(self, other):
        return "not a bool"

things = [Base(), Text(4), Other(), Base(0.5)]
print([thing.twice() for thing in things], [thing.value for thing in things])
print([target.append(1) for target in ([], Other())], Other().action(1), Other() == 1)
b = Base()
try:
    b.extra
except AttributeError as error:
    print(error)
b.later()
b.kind = "own"
print(b.extra, b.kind, Base.kind, Text().kind, b.collect(), Text(2).collect())
del b.kind, b.extra
print(b.kind, hasattr(b, "extra"))
bound = b.once
b.value = "changed"
print(bound(), Base.once(Other()), Text.twice(Text(7)))
class Patched:
    def speak(self):
        return 1
p = Patched()
print(p.speak())
p.speak = lambda: "patched"
print(p.speak(), Patched().speak())
for arguments in [(1, 2), (1,)]:
    try:
        Base(*arguments).once(*arguments)
    except TypeError as error:
        print(error)
