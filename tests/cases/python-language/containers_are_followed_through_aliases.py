def poke(target, value):
    target[0] = value

def through(function, argument):
    return function(argument)

class Box:
    def __init__(self, content):
        self.content = content
    def spoil(self):
        self.content.append("text")
    def __add__(self, other):
        other.append(2.5)
        return self
    def __call__(self, items):
        items[0] = None

a = [1, 2]; poke(a, "s"); print(a[0] * 2)
b = [1]; through(lambda items: items.append(0.5), b); print(b[1] * 2)
c = [1]; Box(c).spoil(); print(c[1] * 2)
d = [1]; Box([]) + d; print(d[1] * 2)
e = [1]; add = e.append; add("x"); print(e[1] * 2)
f = [1]; pair = (f, 0); pair[0].append("y"); print(f[1] * 2)
g = [1]; table = {"k": g}; table.get("k").append("z"); print(g[1] * 2)
h = [1]
try:
    raise ValueError(h)
except ValueError as error:
    error.args[0].append("w")
print(h[1] * 2)
i = [[1]]; sorted(i, key=lambda row: row.append("v")); print(i[0][1] * 2)
j = [1]; list.append(j, "u"); print(j[1] * 2)
k = [1]; k += "t"; print(k[1] * 2)
m = [1]; m[0:1] = ["q"]; print(m[0] * 2)
n = [1]; Box(0)(n); print(n[0])
o = [[1]]; list(map(lambda row: row.insert(0, "p"), o)); print(o[0][0] * 2)
p = {1: 1}; p.update({1: "o"}); print(p[1] * 2)
q = {1: 1}; q |= {1: "n"}; print(q[1] * 2)
r = [1]; [r][0].extend(["m"]); print(r[1] * 2)
s = [1]
for row in zip([s], [s]):
    row[1].append("l")
print(s[1] * 2)
t = [1]; poke(*[t, "k"]); print(t[0] * 2)
u = [1]; max([u], [u])[0].append("j"); print(u[1] * 2)
v = [1]; next(x for x in [v]).append("i"); print(v[1] * 2)
w = [1]; sum([[w]], [])[0].append("h"); print(w[1] * 2)
x = {1: 1}; x.setdefault(2, "g"); print(x[2] * 2)
y = (1, "a", 2.5, None, [0], "f"); print(y[5] * 2, y[-1] * 2, y[1:][0] * 2, (y + y)[7] * 2)
print([box.content for box in map(Box, ["e", 1.5])], type(Box(1))("d").content * 2)
z = [1]; first, *rest = [z, z]; rest[0].append("c"); print(z[1] * 2)
def gather(*all):
    all[0].append("b")
aa = [1]; gather(aa); print(aa[1] * 2)
bb = [1]; getattr(Box(bb), "content").append("a"); print(bb[1] * 2)
