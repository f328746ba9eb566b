// The `math` module's functions that lose nothing to rounding along the way.
#include "runtime.h"

// ---- Sums of floats. What an addition or a product rounds off is itself a float.

static double rounding_of_sum(double a, double b) {
    double sum = a + b, b_part = sum - a;
    return (a - (sum - b_part)) + (b - b_part);
}

// The square of each half of the digits is exact.
static double rounding_of_square(double x) {
    double spread = x * 134217729.0, high = spread - (spread - x), low = x - high;
    return high * high - x * x + 2 * high * low + low * low;
}

// The coordinates are scaled by a power of two, so that their squares cannot overflow.
static PyValue vector_length(PyValue *coordinates, long count) {
    double largest = 0, sum = 0, rounding = 0;
    long has_nan = 0;
    for (long i = 0; i < count; i++) {
        double size = fabs(as_float(coordinates[i]));
        largest = size > largest ? size : largest;
        has_nan |= size != size;
    }
    if (largest == 0 || has_nan || !isfinite(largest))
        return float_value(has_nan && isfinite(largest) ? NAN : largest);
    double scale = largest > 1e100 ? 0x1p-600 : largest < 1e-100 ? 0x1p600 : 1;
    for (long i = 0; i < count; i++) {
        double x = as_float(coordinates[i]) * scale;
        rounding += rounding_of_square(x) + rounding_of_sum(sum, x * x);
        sum += x * x;
    }
    // One step of Newton's method brings in what was rounded off.
    double root = __builtin_sqrt(sum);
    root += (sum - root * root - rounding_of_square(root) + rounding) / (2 * root);
    return float_value(root / scale);
}

PyValue py_math_hypot(PyValue coordinates) {
    long count = AS_TUPLE(coordinates)->length;
    PyValue *reals = py_values_new(count);
    for (long i = 0; i < count; i++)
        reals[i] = float_value(py_real(AS_TUPLE(coordinates)->items[i]));
    return vector_length(reals, count);
}

PyValue py_math_dist(PyValue p, PyValue q) {
    PyTuple *from = AS_TUPLE(py_tuple(p)), *to = AS_TUPLE(py_tuple(q));
    if (from->length != to->length)
        py_value_error("both points must have the same number of dimensions");
    PyValue *differences = py_values_new(from->length);
    for (long i = 0; i < from->length; i++)
        differences[i] = float_value(py_real(from->items[i]) - py_real(to->items[i]));
    return vector_length(differences, from->length);
}

// Adds floats that share no bit position, smallest first. The first rounding decides, except that
// a tie is broken by what lies below it.
static double round_partials(double *partials, long count) {
    double total = 0, rounding = 0;
    while (count > 0 && rounding == 0) {
        rounding = rounding_of_sum(total, partials[--count]);
        total += partials[count];
    }
    if (count > 0 && (rounding < 0) == (partials[count - 1] < 0) &&
        total + 2 * rounding - total == 2 * rounding)
        total += 2 * rounding;
    return total;
}

// Shewchuk's method: the exact sum so far is kept as several floats.
PyValue py_math_fsum(PyValue iterable) {
    // One for each bit position of a double is the worst case.
    double *partials = py_allocate_any(PY_HOLDS_BYTES, 2100 * sizeof *partials), infinities = 0,
           nans = 0;
    long count = 0;
    FOR_EACH(item, iterable) {
        double x = py_real(item);
        if (!isfinite(x)) {
            *(isnan(x) ? &nans : &infinities) += x;
            continue;
        }
        long kept = 0;
        for (long i = 0; i < count; i++) {
            double rounding = rounding_of_sum(x, partials[i]);
            x += partials[i];
            if (rounding != 0)
                partials[kept++] = rounding;
        }
        if (!isfinite(x))
            py_raise_message(&py_OverflowError, "intermediate overflow in fsum");
        partials[kept] = x;
        count = kept + (x != 0);
    }
    if (isnan(infinities))
        py_value_error("-inf + inf in fsum");
    return float_value(infinities + nans != 0 ? infinities + nans
                                              : round_partials(partials, count));
}

// ---- Integers.

PyValue py_math_prod(PyValue iterable, PyValue start) {
    PyValue product = start.tag == PY_ABSENT ? int_value(1) : start;
    FOR_EACH(item, iterable)
        product = py_multiply(product, item);
    return product;
}

static long expect_natural(PyValue value, const char *complaint) {
    long number = py_index(value);
    if (number < 0)
        py_value_error(complaint);
    return number;
}

// n × (n - 1) × …, with `count` factors.
static PyValue falling_product(long n, long count) {
    long product = count <= n;
    for (long i = 0; product != 0 && i < count; i++)
        product = py_checked_multiply(product, n - i);
    return int_value(product);
}

PyValue py_math_factorial(PyValue n) {
    long number = expect_natural(n, "factorial() not defined for negative values");
    return falling_product(number, number);
}

static void read_selection(PyValue n, PyValue k, long *total, long *chosen) {
    *total = py_index(n);
    *chosen = py_index(k);
    if (*total < 0 || *chosen < 0)
        py_fail(&py_ValueError, "%s must be a non-negative integer", *total < 0 ? "n" : "k");
}

PyValue py_math_perm(PyValue n, PyValue k) {
    if (!is_given(k))
        return py_math_factorial(n);
    long total, chosen;
    read_selection(n, k, &total, &chosen);
    return falling_product(total, chosen);
}

static long greatest_divisor(unsigned long a, unsigned long b) {
    while (b != 0) {
        unsigned long rest = a % b;
        a = b;
        b = rest;
    }
    if (a > LONG_MAX)
        py_raise_overflow();
    return a;
}

// It divides before it multiplies, so nothing overflows unless the result does.
PyValue py_math_comb(PyValue n, PyValue k) {
    long total, chosen;
    read_selection(n, k, &total, &chosen);
    long ways = chosen <= total;
    for (long i = 1; i <= chosen && i <= total - chosen; i++) {
        long shared = greatest_divisor(ways, i);
        ways = py_checked_multiply(ways / shared, (total - i + 1) / (i / shared));
    }
    return int_value(ways);
}

PyValue py_math_gcd(PyValue integers) {
    long divisor = 0;
    for (long i = 0; i < AS_TUPLE(integers)->length; i++)
        divisor = greatest_divisor(divisor, magnitude_of(py_index(AS_TUPLE(integers)->items[i])));
    return int_value(divisor);
}

PyValue py_math_lcm(PyValue integers) {
    long multiple = 1;
    for (long i = 0; i < AS_TUPLE(integers)->length; i++) {
        long number = py_abs(int_value(py_index(AS_TUPLE(integers)->items[i]))).payload;
        multiple = number == 0
                       ? 0
                       : py_checked_multiply(multiple / greatest_divisor(multiple, number), number);
    }
    return int_value(multiple);
}

PyValue py_math_isqrt(PyValue n) {
    unsigned long number = expect_natural(n, "isqrt() argument must be nonnegative");
    unsigned long root = (long)__builtin_sqrt((long)number);
    while (root * root > number)
        root--;
    while ((root + 1) * (root + 1) <= number)
        root++;
    return int_value(root);
}
