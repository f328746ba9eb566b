def roughly(function):
    # The last digit of these depends on the C library.
    return lambda x: "%.13g" % function(x)


reals = [0, -0.0, 1, -1, 0.5, 2, -2.5, 10, 1000, 1e-9, INFINITY, -INFINITY, float("nan"), True, "1", None]
inexact = [math.sin, math.cos, math.tan, math.asin, math.acos, math.atan, math.sinh, math.cosh, math.tanh, math.asinh]
inexact += [math.acosh, math.atanh, math.exp, math.expm1, math.log, math.log2, math.log10, math.log1p, math.erf, math.gamma]
sweep([roughly(function) for function in inexact], reals)
sweep([math.sqrt, math.fabs, math.floor, math.ceil, math.modf, math.degrees, math.radians, math.isnan, math.isinf, math.isfinite], reals)
sweep([math.fmod, math.copysign, math.hypot, math.isclose, lambda x, y: "%.13g" % math.pow(x, y), lambda x, y: "%.13g" % math.log(x, y)], reals[:13], reals[:13])
integers = [0, 1, 2, 12, 18, 33, 66, -4, 2.0]
sweep([math.gcd, math.lcm, math.comb, math.perm], integers, integers)
sweep([math.factorial, math.isqrt], integers + [20, 21])
print(math.isqrt(LARGEST), math.prod([2, 3.5]), math.dist((0, 1), [3, 5]), math.log10(1000), math.log2(8), math.log(1000, 10))
for i in range(200):
    terms = [random.uniform(-1, 1) * 10.0 ** random.randint(0, 20) for j in range(6)]
    print(math.fsum(terms), math.hypot(terms[0], terms[1]), math.hypot(i, 7, 3))

for seed in [0, 1, 42, -7, 12345678901234, 2.5, True]:
    random.seed(seed)
    cards = list(range(30))
    random.shuffle(cards)
    print(cards, random.random(), random.uniform(1, 5), random.getrandbits(5), random.getrandbits(63), random.choice("abc"))
    print([random.randint(1, 6) for i in range(700)][-9:], random.randrange(10), random.randrange(100, 0, -7), random.randint(0, 10 ** 15))
    print(random.sample(cards, 4), random.sample(cards, 9), random.sample(range(1000), 8), random.sample("hello", 5))
    print(random.choices("abc", k=5), random.choices([1, 2, 3], weights=[5, 1, 0.5], k=8), random.choices("ab", cum_weights=[1, 9]))
    print("%.12g %.12g %.12g %.12g" % (random.gauss(0, 1), random.gauss(5, 2), random.normalvariate(0, 1), random.expovariate(2)))
sweep([random.randrange, random.randint, lambda a, b: random.sample(range(a), b), lambda a, b: random.choice(range(a, b))], [0, 3], [0, 2, 5])
print(random.randint(-LARGEST, LARGEST))
