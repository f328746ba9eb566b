// Reading integers from text, and the arithmetic of stdlib.h.
#include "libc.h"

int __digit_value(int character) {
    if (isdigit(character))
        return character - '0';
    return isalpha(character) ? tolower(character) - 'a' + 10 : 36;
}

// Reads the sign and the digits. A magnitude beyond 64 bits reads as ULONG_MAX, and sets `is_huge`.
static unsigned long read_magnitude(const char *text, char **end, int base, int *is_negative,
                                    int *is_huge) {
    const char *at = text;
    while (isspace(*at))
        at++;
    *is_negative = *at == '-';
    *is_huge = 0;
    if (*at == '-' || *at == '+')
        at++;
    if ((base == 0 || base == 16) && at[0] == '0' && tolower(at[1]) == 'x' && isxdigit(at[2])) {
        base = 16;
        at += 2;
    } else if (base == 0) {
        base = *at == '0' ? 8 : 10;
    } else if (base < 2 || base > 36) {
        errno = EINVAL;
        return 0;
    }

    const char *digits = at;
    unsigned long magnitude = 0;
    for (int digit; (digit = __digit_value(*at)) < base; at++) {
        if (magnitude >> 58 && magnitude > (ULONG_MAX - digit) / base)
            *is_huge = 1;
        magnitude = magnitude * base + digit;
    }
    if (end)
        *end = (char *)(at == digits ? text : at);
    return *is_huge ? ULONG_MAX : magnitude;
}

long strtol(const char *text, char **end, int base) {
    int is_negative, is_huge;
    unsigned long magnitude = read_magnitude(text, end, base, &is_negative, &is_huge);
    if (magnitude > (unsigned long)LONG_MAX + is_negative) {
        errno = ERANGE;
        return is_negative ? LONG_MIN : LONG_MAX;
    }
    return is_negative ? -magnitude : magnitude;
}

unsigned long strtoul(const char *text, char **end, int base) {
    int is_negative, is_huge;
    unsigned long magnitude = read_magnitude(text, end, base, &is_negative, &is_huge);
    if (is_huge)
        errno = ERANGE;
    return is_negative && !is_huge ? -magnitude : magnitude;
}

long long strtoll(const char *text, char **end, int base) {
    return strtol(text, end, base);
}

unsigned long long strtoull(const char *text, char **end, int base) {
    return strtoul(text, end, base);
}

intmax_t strtoimax(const char *text, char **end, int base) {
    return strtol(text, end, base);
}

uintmax_t strtoumax(const char *text, char **end, int base) {
    return strtoul(text, end, base);
}

int atoi(const char *text) {
    return strtol(text, NULL, 10);
}

long atol(const char *text) {
    return strtol(text, NULL, 10);
}

long long atoll(const char *text) {
    return strtol(text, NULL, 10);
}

int abs(int number) {
    return number < 0 ? -number : number;
}

long labs(long number) {
    return number < 0 ? -number : number;
}

long long llabs(long long number) {
    return labs(number);
}

intmax_t imaxabs(intmax_t number) {
    return labs(number);
}

div_t div(int dividend, int divisor) {
    return (div_t){dividend / divisor, dividend % divisor};
}

ldiv_t ldiv(long dividend, long divisor) {
    return (ldiv_t){dividend / divisor, dividend % divisor};
}

lldiv_t lldiv(long long dividend, long long divisor) {
    return (lldiv_t){dividend / divisor, dividend % divisor};
}
