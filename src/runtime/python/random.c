// The `random` module. It is the Mersenne Twister, seeded and drawn from as CPython does, so a seed
// gives the same results.
#include "runtime.h"

#include <time.h>

enum { TWISTER_WORDS = 624, TWISTER_LAG = 397 };

// The state, then room for the next one.
static unsigned twister[2 * TWISTER_WORDS];
static unsigned tempered[TWISTER_WORDS];
static long twister_position = -1; // until it is seeded
static double spare_gauss;
static long has_spare_gauss;

// Steps through the state from word 1, round and round; word 0 follows the last.
static long next_seed_position(long position) {
    if (position + 1 < TWISTER_WORDS)
        return position + 1;
    twister[0] = twister[position];
    return 1;
}

static unsigned scrambled_before(long position, unsigned factor) {
    return (twister[position - 1] ^ twister[position - 1] >> 30) * factor;
}

static void seed_twister(unsigned long seed) {
    twister[0] = 19650218;
    for (long i = 1; i < TWISTER_WORDS; i++)
        twister[i] = scrambled_before(i, 1812433253) + i;
    long position = 1, halves = seed >> 32 ? 2 : 1;
    for (long i = 0; i < TWISTER_WORDS; i++, position = next_seed_position(position)) {
        long half = i % halves;
        twister[position] =
            (twister[position] ^ scrambled_before(position, 1664525)) + (seed >> 32 * half) + half;
    }
    for (long i = 1; i < TWISTER_WORDS; i++, position = next_seed_position(position))
        twister[position] = (twister[position] ^ scrambled_before(position, 1566083941)) - position;
    twister[0] = 0x80000000;
    twister_position = TWISTER_WORDS;
    has_spare_gauss = 0;
}

PyValue py_random_seed(PyValue a) {
    if (a.tag == PY_STRING)
        py_raise_message(&py_NotImplementedError,
                         "a string as a seed is not supported: use an int");
    if (is_given(a) && !(a.tag & PY_NUMBER))
        py_raise_message(
            &py_TypeError,
            "The only supported seed types are: None,\nint, float, str, bytes, and bytearray.");
    if (is_given(a)) {
        seed_twister(a.tag == PY_FLOAT ? (unsigned long)py_hash_of(a) : magnitude_of(a.payload));
    } else {
        struct timespec now;
        timespec_get(&now, TIME_UTC);
        seed_twister(now.tv_sec * 1000000000UL + now.tv_nsec + twister[1]);
    }
    return NONE;
}

// A 32-bit constant, in both halves of a word.
#define TWICE(half) ((half) * 0x100000001UL)

// Makes the next state and its results, two at a time.
RARE static void twist(void) {
    if (twister_position < 0)
        py_random_seed(NONE);
    unsigned *result = tempered;
    for (unsigned *old = twister; old < twister + TWISTER_WORDS; old += 2, result += 2) {
        unsigned long joined =
            (WORD_AT(old) & TWICE(0x80000000)) | (WORD_AT(old + 1) & TWICE(0x7fffffff));
        unsigned long words = WORD_AT(old + TWISTER_LAG) ^ (joined >> 1 & TWICE(0x7fffffff)) ^
                              (joined & TWICE(1)) * 0x9908b0df;
        WORD_AT(old + TWISTER_WORDS) = words;
        words ^= words >> 11 & TWICE(0x1fffff);
        words ^= words << 7 & TWICE(0x9d2c5680);
        words ^= words << 15 & TWICE(0xefc60000);
        WORD_AT(result) = words ^ (words >> 18 & TWICE(0x3fff));
    }
    memcpy(twister, twister + TWISTER_WORDS, sizeof tempered);
    twister_position = 0;
}

INLINE unsigned long random_word(void) {
    if ((unsigned long)twister_position >= TWISTER_WORDS)
        twist();
    return tempered[twister_position++];
}

// From 1 to 64 of them.
INLINE unsigned long random_bits(long count) {
    unsigned long low = random_word();
    return count <= 32 ? low >> (32 - count) : low | random_word() >> (64 - count) << 32;
}

// Draws as many bits as the limit has, until they fall below it. A float's exponent says how many
// that is, unless converting rounded it up.
OUT_OF_LINE static unsigned long random_below(unsigned long limit) {
    long count = (float_value(limit).payload >> 52) - 1022;
    count -= count > 64 || limit >> (count - 1) == 0;
    for (;;) {
        unsigned long number = random_bits(count);
        if (number < limit)
            return number;
    }
}

INLINE double next_fraction(void) {
    long high = random_word() >> 5, low = random_word() >> 6;
    return (high << 26 | low) * (1.0 / 9007199254740992.0);
}

OUT_OF_LINE static double random_fraction(void) {
    return next_fraction();
}

PyValue py_random_random(void) {
    return float_value(next_fraction());
}

PyValue py_random_getrandbits(PyValue k) {
    long count = py_index(k);
    if (count < 0)
        py_value_error("number of bits must be non-negative");
    unsigned long bits = count == 0 || count > 64 ? 0 : random_bits(count);
    if (count > 64 || bits > LONG_MAX)
        py_raise_overflow();
    return int_value(bits);
}

// CPython 3.11 still takes a whole float.
RARE static long unusual_argument(PyValue value, const char *role) {
    if (value.tag != PY_FLOAT)
        return py_index(value);
    if (!py_float_is_integer(value).payload)
        py_fail(&py_ValueError, "non-integer %s for randrange()", role);
    return py_float_to_int(as_float(value));
}

INLINE long range_argument(PyValue value, const char *role) {
    return value.tag == PY_INT ? value.payload : unusual_argument(value, role);
}

// `last` is included. All 2^64 integers would be one too many to count.
INLINE PyValue random_between(long first, long last) {
    unsigned long count = (unsigned long)last - first + 1;
    if (first > last)
        py_fail(&py_ValueError, "empty range for randrange() (%d, %d, %d)", first, last + 1, count);
    if (count == 0)
        py_raise_overflow();
    return int_value(first + random_below(count));
}

PyValue py_random_randrange(PyValue start, PyValue stop, PyValue step) {
    long first = range_argument(start, "arg 1"),
         stride = is_given(step) ? range_argument(step, "step") : 1;
    long limit = is_given(stop) ? range_argument(stop, "stop") : first;
    if (stride == 1 && (is_given(stop) || first > 0))
        return random_between(is_given(stop) ? first : 0, py_checked_subtract(limit, 1));
    if (stride == 0)
        py_value_error("zero step for randrange()");
    long count = AS_RANGE(py_range_new(first, limit, stride))->length;
    if (count == 0)
        py_value_error("empty range for randrange()");
    return int_value(first + stride * random_below(count));
}

PyValue py_random_randint(PyValue a, PyValue b) {
    long first = range_argument(a, "arg 1");
    return random_between(first, range_argument(b, "stop"));
}

PyValue py_random_uniform(PyValue a, PyValue b) {
    double low = py_real(a), high = py_real(b);
    return float_value(low + (high - low) * random_fraction());
}

PyValue py_random_choice(PyValue seq) {
    if (seq.tag == PY_LIST && AS_LIST(seq)->length > 0)
        return AS_LIST(seq)->items[random_below(AS_LIST(seq)->length)];
    long length = py_length(seq);
    if (length == 0)
        py_raise_message(&py_IndexError, "Cannot choose from an empty sequence");
    return py_get_item(seq, int_value(random_below(length)));
}

// The running totals of the weights, as floats; NULL if there are none.
static PyValue *running_totals(PyValue weights, PyValue totals, long length) {
    if (!is_given(weights) && !is_given(totals))
        return NULL;
    if (is_given(weights) && is_given(totals))
        py_raise_message(&py_TypeError, "Cannot specify both weights and cumulative weights");
    PyList *list = AS_LIST(py_list(is_given(weights) ? weights : totals));
    if (list->length != length)
        py_value_error("The number of weights does not match the population");
    double total = 0;
    for (long i = 0; i < length; i++)
        list->items[i] =
            float_value(total = py_real(list->items[i]) + (is_given(weights) ? total : 0));
    if (!(total > 0 && isfinite(total)))
        py_value_error(total <= 0 ? "Total of weights must be greater than zero"
                                  : "Total of weights must be finite");
    return list->items;
}

PyValue py_random_choices(PyValue *arguments) {
    long length = py_length(arguments[0]);
    PyValue *totals = running_totals(arguments[1], arguments[2], length);
    PyList *chosen = py_list_new(0);
    for (long count = index_or(arguments[3], 1); count > 0; count--) {
        double point = random_fraction() * (totals ? as_float(totals[length - 1]) : length);
        long low = totals ? 0 : (long)point;
        for (long high = length - 1; totals && low < high;) {
            long middle = (low + high) / 2;
            if (point < as_float(totals[middle]))
                high = middle;
            else
                low = middle + 1;
        }
        py_append(chosen, py_get_item(arguments[0], int_value(low)));
    }
    return list_value(chosen);
}

PyValue py_random_shuffle(PyValue x) {
    for (long last = py_length(x) - 1; last > 0; last--) {
        PyValue here = int_value(last), there = int_value(random_below(last + 1));
        if (x.tag == PY_LIST) {
            PyValue *items = AS_LIST(x)->items, moved = items[there.payload];
            items[there.payload] = items[last];
            items[last] = moved;
            continue;
        }
        PyValue moved = py_get_item(x, there), displaced = py_get_item(x, here);
        py_set_item(x, here, moved);
        py_set_item(x, there, displaced);
    }
    return NONE;
}

// A small population is copied and dealt from. In a large one, a position drawn twice is redrawn.
PyValue py_random_sample(PyValue population, PyValue k) {
    if (!(population.tag & (PY_STRING | PY_RANGE)) && !is_sequence(population))
        py_raise_message(&py_TypeError,
                         "Population must be a sequence.  For dicts or sets, use sorted(d).");
    long length = py_length(population), count = py_index(k), small = 0;
    if (count < 0 || count > length)
        py_value_error("Sample larger than population or is negative");
    PyList *sample = py_list_new(count);
    if (count > 5)
        for (small = 4; small < 3 * count;)
            small *= 4;
    if (length <= 21 + small) {
        PyValue *pool = AS_LIST(py_list(population))->items;
        for (long i = 0; i < count; i++) {
            long position = random_below(length - i);
            sample->items[i] = pool[position];
            pool[position] = pool[length - i - 1];
        }
        return list_value(sample);
    }
    for (PyDict *drawn = py_dict_new(); drawn->length < count;) {
        PyValue position = int_value(random_below(length));
        sample->items[drawn->length] = py_get_item(population, position);
        py_dict_store(drawn, position, NONE);
    }
    return list_value(sample);
}

OUT_OF_LINE static PyValue scale_deviate(double deviate, PyValue mu, PyValue sigma) {
    return float_value((mu.tag == PY_ABSENT ? 0 : py_real(mu)) +
                       deviate * (sigma.tag == PY_ABSENT ? 1 : py_real(sigma)));
}

// Box and Muller's method makes two at a time.
PyValue py_random_gauss(PyValue mu, PyValue sigma) {
    if (has_spare_gauss) {
        has_spare_gauss = 0;
        return scale_deviate(spare_gauss, mu, sigma);
    }
    double angle = random_fraction() * (2 * M_PI), radius = sqrt(-2 * log(1 - random_fraction()));
    spare_gauss = sin(angle) * radius;
    has_spare_gauss = 1;
    return scale_deviate(cos(angle) * radius, mu, sigma);
}

// Kinderman and Monahan's ratio of uniforms. The constant is 4 × exp(-1/2) / sqrt(2).
PyValue py_random_normalvariate(PyValue mu, PyValue sigma) {
    for (;;) {
        double first = random_fraction(), second = 1 - random_fraction();
        double deviate = 1.7155277699214135 * (first - 0.5) / second;
        if (deviate * deviate / 4 <= -log(second))
            return scale_deviate(deviate, mu, sigma);
    }
}

PyValue py_random_expovariate(PyValue lambd) {
    return float_value(py_float_divide(-log(1 - random_fraction()), py_real(lambd)));
}
