// Floating-point numbers as text, through MiniOS, and as bits: a sign, 11 of exponent, 52 of
// fraction.
#include "libc.h"

#include <float.h>

long __format_float(char *text, size_t capacity, double number, int letter, long precision,
                    int is_alternate) {
    FloatBits value = {number};
    long request[] = {SERVICE_FORMAT_FLOAT, value.bits, letter,  precision,
                      is_alternate,         (long)text, capacity};
    return __minios(request);
}

static double parse_float(const char *text, char **end, int width) {
    long request[] = {SERVICE_PARSE_FLOAT, (long)text, width};
    FloatBits value = {.bits = __minios(request)};
    if (end)
        *end = (char *)text + request[1];
    if (request[2])
        errno = ERANGE;
    return value.number;
}

double strtod(const char *text, char **end) {
    return parse_float(text, end, 64);
}

float strtof(const char *text, char **end) {
    return parse_float(text, end, 32);
}

double atof(const char *text) {
    return strtod(text, NULL);
}

double fabs(double x) {
    FloatBits value = {x};
    value.bits &= LONG_MAX;
    return value.number;
}

int __signbit(double x) {
    FloatBits value = {x};
    return value.bits < 0;
}

double copysign(double x, double sign) {
    return __signbit(sign) ? -fabs(x) : fabs(x);
}

int __isnan(double x) {
    return x != x;
}

int __isinf(double x) {
    return (x > DBL_MAX) - (x < -DBL_MAX);
}

int __finite(double x) {
    return fabs(x) <= DBL_MAX;
}

static int classify_float(double x, double smallest_normal) {
    if (!__finite(x))
        return __isnan(x) ? FP_NAN : FP_INFINITE;
    return x == 0 ? FP_ZERO : fabs(x) < smallest_normal ? FP_SUBNORMAL : FP_NORMAL;
}

int __fpclassify(double x) {
    return classify_float(x, DBL_MIN);
}

int __fpclassifyf(float x) {
    return classify_float(x, FLT_MIN);
}

double nan(const char *payload) {
    return NAN;
}

double frexp(double x, int *exponent) {
    *exponent = 0;
    if (x == 0 || !__finite(x))
        return x;
    int scale = fabs(x) < DBL_MIN ? 54 : 0;
    FloatBits value = {x * (1L << scale)};
    long power = (value.bits >> 52 & 0x7ff) - 1022;
    value.bits -= power * (1L << 52);
    *exponent = power - scale;
    return value.number;
}

// From 2^52 up, every double is whole.
double trunc(double x) {
    return fabs(x) < 4503599627370496.0 ? copysign((long)x, x) : x;
}

double floor(double x) {
    double whole = trunc(x);
    return whole > x ? whole - 1 : whole;
}

double ceil(double x) {
    double whole = trunc(x);
    return whole < x ? whole + 1 : whole;
}

double round(double x) {
    double whole = trunc(x);
    return fabs(x - whole) >= 0.5 ? whole + copysign(1, x) : whole;
}

// Adding 2^52 leaves no room for a fraction, so the processor rounds it off, ties to even.
double rint(double x) {
    double shift = 4503599627370496.0;
    return fabs(x) < shift ? copysign(fabs(x) + shift - shift, x) : x;
}

double nearbyint(double x) {
    return rint(x);
}

long lround(double x) {
    return round(x);
}

long long llround(double x) {
    return round(x);
}

long lrint(double x) {
    return rint(x);
}

long long llrint(double x) {
    return rint(x);
}

double modf(double x, double *whole) {
    *whole = trunc(x);
    return copysign(__isinf(x) ? 0 : x - *whole, x);
}

double fmin(double x, double y) {
    return x < y || __isnan(y) ? x : y;
}

double fmax(double x, double y) {
    return x > y || __isnan(y) ? x : y;
}

double fdim(double x, double y) {
    return x <= y ? 0 : x - y;
}
