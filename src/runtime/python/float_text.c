// Floats as decimal text, and rounding them to decimal places.
//
// `repr` wants the fewest digits that read back as the same float. Fifteen digits, less their
// trailing zeros, are those if they read back at all; otherwise it takes sixteen or seventeen.
#include "runtime.h"

#include <float.h>

// Up to 10^18.
static double power_of_ten(long exponent) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                    1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};
    return powers[exponent];
}

// The magnitude times 10^places, rounded; or -1 unless plain arithmetic is sure to get that right.
static long scale_and_round(double magnitude, long places) {
    double scaled = places <= 15 ? magnitude * power_of_ten(places) : INFINITY;
    if (!(scaled < 1e13))
        return -1;
    long whole = scaled;
    double fraction = scaled - whole;
    return fraction < 0.49 ? whole : fraction > 0.51 ? whole + 1 : -1;
}

static void write_scaled(PyText *text, long scaled, long places) {
    long unit = power_of_ten(places);
    py_write_digits(text, scaled / unit, 10, 1);
    if (places > 0) {
        py_write_byte(text, '.');
        py_write_digits(text, scaled % unit, 10, places);
    }
}

OUT_OF_LINE void py_write_rounded(PyText *text, double number, long letter, long precision,
                                  long is_alternate) {
    long scaled =
        letter == 'f' && number > 0 && !is_alternate ? scale_and_round(number, precision) : -1;
    if (scaled >= 0) {
        write_scaled(text, scaled, precision);
        return;
    }
    char format[] = {'%', is_alternate ? '#' : '-', '.', '*', letter, 0};
    long capacity = precision + (number < 1e20 && number > -1e20 ? 30 : 320);
    char *end = py_text_reserve(text, capacity);
    text->size += snprintf(end, capacity, format, (int)precision, number);
}

// Fills `text` as "d.ddde+xx".
static void find_shortest_digits(char *text, double magnitude) {
    for (int digits = magnitude < DBL_MIN ? 1 : 15;; digits++) {
        snprintf(text, 32, "%.*e", digits - 1, magnitude);
        if (digits == 17 || strtod(text, NULL) == magnitude)
            return;
        // Floats lie twice as far apart above a power of two, so rounding up may do where the
        // nearest did not.
        if (digits == 16 && text[16] != '9' &&
            (unsigned long)float_value(magnitude).payload << 12 == 0) {
            text[16]++;
            if (strtod(text, NULL) == magnitude)
                return;
        }
    }
}

OUT_OF_LINE static void write_shortest(PyText *text, double magnitude) {
    char digits[40];
    find_shortest_digits(digits, magnitude);
    char *exponent_text = strchr(digits, 'e');
    long exponent = atoi(exponent_text + 1);
    // Closes the gap that the point leaves.
    char *first = digits[1] == '.' ? digits + 1 : digits;
    *first = digits[0];
    long count = exponent_text - first;
    while (count > 1 && first[count - 1] == '0')
        count--;

    long is_scientific = exponent < -4 || exponent >= 16;
    long point = is_scientific ? 1 : exponent + 1;
    long end = is_scientific || count > point ? count : point + 1;
    for (long i = point > 0 ? 0 : point - 1; i < end; i++) {
        if (i == point)
            py_write_byte(text, '.');
        py_write_byte(text, i >= 0 && i < count ? first[i] : '0');
    }
    if (is_scientific)
        py_write_literal(text, exponent_text);
}

void py_write_float(PyText *text, double number) {
    if (float_value(number).payload < 0 && number == number) {
        py_write_byte(text, '-');
        number = -number;
    }
    // Most floats that people print have few digits, and need no search.
    long scaled = number >= 1e-4 || number == 0 ? scale_and_round(number, 5) : -1;
    if (scaled >= 0 && scaled / 1e5 == number) {
        long places = 5;
        for (; places > 1 && scaled % 10 == 0; places--)
            scaled /= 10;
        write_scaled(text, scaled, places);
    } else if (number <= DBL_MAX) {
        write_shortest(text, number);
    } else {
        py_write_literal(text, number == number ? "inf" : "nan");
    }
}

// Rounds the float's exact value, ties to even: 2.675 is a little less than it looks, and
// gives 2.67.
static double round_float(double number, long places) {
    if (!isfinite(number) || places > 330)
        return number;
    if (places < -308)
        return copysign(0, number);
    char digits[700];
    if (places >= 0) {
        long scaled = scale_and_round(fabs(number), places);
        if (scaled >= 0)
            return copysign(scaled / power_of_ten(places), number);
        snprintf(digits, sizeof digits, "%.*f", (int)places, number);
        return strtod(digits, NULL);
    }
    long kept = snprintf(digits, sizeof digits, "%.0f", trunc(fabs(number))) + places;
    if (kept > 0) {
        snprintf(digits, sizeof digits, "%.*e", (int)kept - 1, number);
    } else {
        long is_over_half =
            digits[0] > '5' ||
            (digits[0] == '5' && (digits[1 + strspn(digits + 1, "0")] || number != trunc(number)));
        snprintf(digits, sizeof digits, "%de%d", kept == 0 && is_over_half, (int)-places);
    }
    double rounded = strtod(digits, NULL);
    if (!isfinite(rounded))
        py_raise_message(&py_OverflowError, "rounded value too large to represent");
    return copysign(rounded, number);
}

static long round_integer(long number, long places) {
    if (places >= 0)
        return number;
    if (places < -18) {
        if (places == -19 && magnitude_of(number) > 5000000000000000000UL)
            py_raise_overflow();
        return 0;
    }
    long unit = power_of_ten(-places), units = number / unit, rest = magnitude_of(number % unit);
    if (2 * rest > unit || (2 * rest == unit && (units & 1)))
        units += number < 0 ? -1 : 1;
    return py_checked_multiply(units, unit);
}

// A float from 2^52 to 2^53 has no fraction, so the sum is rounded to a whole, ties to even.
static double nearest_whole(double number) {
    return number > -1e15 && number < 1e15 ? number + 0x1.8p52 - 0x1.8p52 : rint(number);
}

PyValue py_round(PyValue number, PyValue ndigits) {
    if (number.tag & PY_INTEGRAL)
        return int_value(is_given(ndigits) ? round_integer(number.payload, py_index(ndigits))
                                           : number.payload);
    if (number.tag == PY_FLOAT && is_given(ndigits))
        return float_value(round_float(as_float(number), py_index(ndigits)));
    if (number.tag == PY_FLOAT)
        return int_value(py_float_to_int(nearest_whole(as_float(number))));
    PyValue result = py_call_special(SPECIAL_ROUND, number, is_given(ndigits) ? ndigits : ABSENT);
    if (result.tag == PY_ABSENT)
        py_type_error("type %s doesn't define __round__ method", number);
    return result;
}
