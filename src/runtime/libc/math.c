// The functions of math.h that MiniOS computes, and the `float` forms, which round the `double`
// ones.
#include "libc.h"

// In the order of MiniOS's numbers.
// clang-format off
enum {
    MATH_SIN, MATH_COS, MATH_TAN, MATH_ASIN, MATH_ACOS, MATH_ATAN, MATH_ATAN2, MATH_SINH, MATH_COSH,
    MATH_TANH, MATH_ASINH, MATH_ACOSH, MATH_ATANH, MATH_EXP, MATH_EXP2, MATH_EXPM1, MATH_LOG,
    MATH_LOG2, MATH_LOG10, MATH_LOG1P, MATH_POW, MATH_SQRT, MATH_CBRT, MATH_HYPOT, MATH_FMOD,
    MATH_REMAINDER, MATH_FLOOR, MATH_CEIL, MATH_TRUNC, MATH_ROUND, MATH_RINT, MATH_ERF, MATH_ERFC,
    MATH_TGAMMA, MATH_LGAMMA, MATH_NEXTAFTER, MATH_LDEXP,
};
// clang-format on

// As on x86-64, an invalid operation gives a NaN with its sign set, which prints as "-nan"; glibc
// makes an exception of a few functions.
static double invalid_result(int function) {
    errno = EDOM;
    int is_positive = function == MATH_ASIN || function == MATH_ACOS || function == MATH_LOG10 ||
                      function == MATH_TGAMMA;
    return copysign(NAN, is_positive ? 1 : -1);
}

static double compute(int function, double x, double y) {
    FloatBits first = {x}, second = {y};
    FloatBits result = {.bits = __request(SERVICE_MATHEMATICS, function, first.bits, second.bits)};
    if (isfinite(result.number))
        return result.number;
    if (isnan(result.number) && !isnan(x) && !isnan(y))
        return invalid_result(function);
    if (isfinite(x) && isfinite(y))
        errno = ERANGE;
    return result.number;
}

double sqrt(double x) {
    return x < 0 ? invalid_result(MATH_SQRT) : __builtin_sqrt(x);
}

double ldexp(double x, int exponent) {
    FloatBits value = {x};
    value.bits = __request(SERVICE_MATHEMATICS, MATH_LDEXP, value.bits, exponent);
    return value.number;
}

double fma(double x, double y, double z) {
    FloatBits first = {x}, second = {y}, third = {z};
    first.bits = __request(SERVICE_MULTIPLY_ADD, first.bits, second.bits, third.bits);
    return first.number;
}

double scalbn(double x, int exponent) {
    return ldexp(x, exponent);
}

float modff(float x, float *whole) {
    double exact;
    float fraction = modf(x, &exact);
    *whole = exact;
    return fraction;
}

// clang-format off
double sin(double x) { return compute(MATH_SIN, x, 0); }
double cos(double x) { return compute(MATH_COS, x, 0); }
double tan(double x) { return compute(MATH_TAN, x, 0); }
double asin(double x) { return compute(MATH_ASIN, x, 0); }
double acos(double x) { return compute(MATH_ACOS, x, 0); }
double atan(double x) { return compute(MATH_ATAN, x, 0); }
double atan2(double x, double y) { return compute(MATH_ATAN2, x, y); }
double sinh(double x) { return compute(MATH_SINH, x, 0); }
double cosh(double x) { return compute(MATH_COSH, x, 0); }
double tanh(double x) { return compute(MATH_TANH, x, 0); }
double asinh(double x) { return compute(MATH_ASINH, x, 0); }
double acosh(double x) { return compute(MATH_ACOSH, x, 0); }
double atanh(double x) { return compute(MATH_ATANH, x, 0); }
double exp(double x) { return compute(MATH_EXP, x, 0); }
double exp2(double x) { return compute(MATH_EXP2, x, 0); }
double expm1(double x) { return compute(MATH_EXPM1, x, 0); }
double log(double x) { return compute(MATH_LOG, x, 0); }
double log2(double x) { return compute(MATH_LOG2, x, 0); }
double log10(double x) { return compute(MATH_LOG10, x, 0); }
double log1p(double x) { return compute(MATH_LOG1P, x, 0); }
double pow(double x, double y) { return compute(MATH_POW, x, y); }
double cbrt(double x) { return compute(MATH_CBRT, x, 0); }
double hypot(double x, double y) { return compute(MATH_HYPOT, x, y); }
double fmod(double x, double y) { return compute(MATH_FMOD, x, y); }
double remainder(double x, double y) { return compute(MATH_REMAINDER, x, y); }
double erf(double x) { return compute(MATH_ERF, x, 0); }
double erfc(double x) { return compute(MATH_ERFC, x, 0); }
double tgamma(double x) { return compute(MATH_TGAMMA, x, 0); }
double lgamma(double x) { return compute(MATH_LGAMMA, x, 0); }
double nextafter(double x, double y) { return compute(MATH_NEXTAFTER, x, y); }

float sinf(float x) { return sin(x); }
float cosf(float x) { return cos(x); }
float tanf(float x) { return tan(x); }
float asinf(float x) { return asin(x); }
float acosf(float x) { return acos(x); }
float atanf(float x) { return atan(x); }
float sinhf(float x) { return sinh(x); }
float coshf(float x) { return cosh(x); }
float tanhf(float x) { return tanh(x); }
float expf(float x) { return exp(x); }
float exp2f(float x) { return exp2(x); }
float logf(float x) { return log(x); }
float log2f(float x) { return log2(x); }
float log10f(float x) { return log10(x); }
float sqrtf(float x) { return sqrt(x); }
float cbrtf(float x) { return cbrt(x); }
float fabsf(float x) { return fabs(x); }
float floorf(float x) { return floor(x); }
float ceilf(float x) { return ceil(x); }
float truncf(float x) { return trunc(x); }
float roundf(float x) { return round(x); }
float rintf(float x) { return rint(x); }
float powf(float x, float y) { return pow(x, y); }
float atan2f(float x, float y) { return atan2(x, y); }
float hypotf(float x, float y) { return hypot(x, y); }
float fmodf(float x, float y) { return fmod(x, y); }
float fminf(float x, float y) { return fmin(x, y); }
float fmaxf(float x, float y) { return fmax(x, y); }
float copysignf(float x, float y) { return copysign(x, y); }
long lroundf(float x) { return lround(x); }
// clang-format on
