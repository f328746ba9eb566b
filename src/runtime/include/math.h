// Mathematical functions.
#ifndef _MATH_H
#define _MATH_H

#define INFINITY ((float)__builtin_inf())
#define NAN ((float)__builtin_nan(""))
#define HUGE_VAL __builtin_inf()
#define HUGE_VALF INFINITY

#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4

int __isnan(double), __isinf(double), __finite(double), __signbit(double);
int __fpclassify(double), __fpclassifyf(float);
#define isnan(x) (__isnan(x) != 0)
#define isinf(x) __isinf(x)
#define isfinite(x) (__finite(x) != 0)
#define signbit(x) (__signbit(x) != 0)
#define fpclassify(x) (sizeof(x) == sizeof(float) ? __fpclassifyf(x) : __fpclassify(x))
#define isnormal(x) (fpclassify(x) == FP_NORMAL)

double sin(double), cos(double), tan(double), asin(double), acos(double), atan(double);
double sinh(double), cosh(double), tanh(double), asinh(double), acosh(double), atanh(double);
double exp(double), exp2(double), expm1(double);
double log(double), log2(double), log10(double), log1p(double);
double sqrt(double), cbrt(double), fabs(double);
double erf(double), erfc(double), tgamma(double), lgamma(double);
double floor(double), ceil(double), trunc(double), round(double), rint(double), nearbyint(double);
double pow(double, double), atan2(double, double), hypot(double, double);
double fmod(double, double), remainder(double, double);
double fmin(double, double), fmax(double, double), fdim(double, double);
double copysign(double, double), nextafter(double, double);
double frexp(double, int *), ldexp(double, int), scalbn(double, int), modf(double, double *);
double fma(double, double, double), nan(const char *);
long lround(double), lrint(double);
long long llround(double), llrint(double);

float sinf(float), cosf(float), tanf(float), asinf(float), acosf(float), atanf(float);
float sinhf(float), coshf(float), tanhf(float);
float expf(float), exp2f(float), logf(float), log2f(float), log10f(float);
float sqrtf(float), cbrtf(float), fabsf(float);
float floorf(float), ceilf(float), truncf(float), roundf(float), rintf(float);
float powf(float, float), atan2f(float, float), hypotf(float, float), fmodf(float, float);
float fminf(float, float), fmaxf(float, float), copysignf(float, float), modff(float, float *);
long lroundf(float);

#endif
