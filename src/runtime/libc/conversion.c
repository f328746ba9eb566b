// The parts of a conversion, such as `%12ld`, that printf and scanf read alike.
#include "libc.h"

long __read_width(const char **format) {
    long width = 0;
    for (; isdigit(**format); ++*format)
        if (width < INT_MAX / 10)
            width = width * 10 + **format - '0';
    return width;
}

int __read_size(const char **format) {
    for (int size = sizeof(int);; ++*format) {
        char letter = **format;
        if (letter == 'h')
            size = size == sizeof(int) ? sizeof(short) : sizeof(char);
        else if (letter == 'l' || letter == 'z' || letter == 'j' || letter == 't' || letter == 'L')
            size = sizeof(long);
        else
            return size;
    }
}

int __is_float_conversion(int letter) {
    return letter && strchr("fegaFEGA", letter);
}

void __store_integer(void *target, int size, long number) {
    if (size == sizeof(int))
        *(int *)target = number;
    else if (size == sizeof(long))
        *(long *)target = number;
    else if (size == sizeof(short))
        *(short *)target = number;
    else
        *(char *)target = number;
}
