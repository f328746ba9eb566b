#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void integers(void) {
    const char *texts[] = {"", " 42x", "-0x1F", "0x", "0xg", "017", "+", "zz", "9223372036854775807",
                           "9223372036854775808", "-9223372036854775808", "-9223372036854775809",
                           "18446744073709551615", "18446744073709551616", "-1", "\t\n101"};
    int bases[] = {0, 2, 10, 16, 36};
    for (int i = 0; i < 16; i++) {
        for (int b = 0; b < 5; b++) {
            char *end;
            errno = 0;
            long value = strtol(texts[i], &end, bases[b]);
            printf("%ld/%d/%d", value, (int)(end - texts[i]), errno);
            errno = 0;
            unsigned long magnitude = strtoul(texts[i], NULL, bases[b]);
            printf("/%lx/%d ", magnitude, errno);
        }
        printf("%d\n", atoi(texts[i]));
    }
    div_t parts = div(-7, 2);
    printf("%d %d %ld %d %" PRId64 "\n", parts.quot, parts.rem, ldiv(7, -2).rem, abs(-3), INT64_MIN);
}

static void floats(void) {
    const char *texts[] = {"1.5e3x", "-.5", "1e", "inf", "0x1.8p1", "1e999", ".", "4.9e-324"};
    for (int i = 0; i < 8; i++) {
        char *end;
        double value = strtod(texts[i], &end);
        printf("%.17g/%d ", value, (int)(end - texts[i]));
    }
    puts("");
    double values[] = {0, -0.0, 0.3, -0.5, 0.49999999999999994, 1.5, 2.5, -3.5, 1e15 + 0.5, 1e300, 5e-324};
    for (int i = 0; i < 11; i++) {
        double x = values[i], whole, fraction = modf(x, &whole);
        int exponent;
        double mantissa = frexp(x, &exponent);
        printf("%g %g %g %g %g %g %g %g %d %d\n", floor(x), ceil(x), trunc(x), round(x), rint(x), whole,
               fraction, mantissa, exponent, ldexp(mantissa, exponent) == x && fpclassify(x) == FP_NORMAL);
    }
    double (*functions[])(double) = {sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh,
                                     exp, exp2, expm1, log, log2, log10, log1p, sqrt, cbrt, erf, erfc, tgamma};
    for (int i = 0; i < 24; i++) {
        printf("%.12g %.12g ", functions[i](0.75), functions[i](2.5));
        errno = 0;
        double outside = functions[i](-2);
        printf("%.12g %d\n", outside, errno);
    }
    double x = values[5], y = values[7];
    printf("%g %g %g %g %g %g %g %g %ld\n", pow(x, 3), atan2(x, y), hypot(x, y), fmod(y, x), remainder(y, x),
           fmin(x, NAN), fmax(x, y), copysign(x, y), lround(y));
    printf("%g %g %g %d %d\n", sqrtf(x), powf(x, y), fabsf(y), isnan(NAN), isinf(-INFINITY) != 0);
}

int main(void) {
    integers();
    floats();
    printf("%d ", rand());
    unsigned seeds[] = {0, 1, 42, 2147483647, 4000000000u};
    for (int i = 0; i < 5; i++) {
        srand(seeds[i]);
        for (int skip = 0; skip < 100 * i; skip++) rand();
        printf("%d ", rand());
    }
    puts("");
}
