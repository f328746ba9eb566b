// What the files of the virtual CPU's C library share. Names that start with `__` are its own.
#ifndef LIBC_H
#define LIBC_H

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// ---- MiniOS. docs/machine.md describes its services.

enum {
    SERVICE_WRITE = 1,
    SERVICE_READ,
    SERVICE_OPEN,
    SERVICE_CLOSE,
    SERVICE_SEEK,
    SERVICE_REMOVE,
    SERVICE_RENAME,
    SERVICE_GROW_HEAP,
    SERVICE_CLOCK,
    SERVICE_EXIT,
    SERVICE_FAULT,
    SERVICE_FORMAT_FLOAT,
    SERVICE_PARSE_FLOAT,
    SERVICE_MATHEMATICS,
    SERVICE_MOVE,
    SERVICE_FILL,
    SERVICE_MULTIPLY_ADD,
};

// `request` is a service's number and its arguments.
__attribute__((nothrow)) long __minios(long *request);
long __request(long service, long first, long second, long third);
// Turns a service's failure into `errno` and -1.
long __checked(long result);
// These stop the program with a message, its source line and a backtrace.
__attribute__((noreturn, cold)) void __fault(const char *message);
__attribute__((noreturn, cold)) void __memory_fault(const char *message);

// ---- Words.

typedef unsigned long Word;
#define WORD_AT(address) (*(Word *)(address))
#define EVERY_BYTE 0x0101010101010101UL

static inline int has_zero_byte(Word word) {
    return ((word - EVERY_BYTE) & ~word & EVERY_BYTE * 0x80) != 0;
}

typedef union {
    double number;
    long bits;
} FloatBits;

// ---- Streams. Only input is buffered.

enum { PUSHBACK_BYTES = 8, INPUT_BYTES = 1024 };

struct _IO_FILE {
    unsigned char *next, *end; // what has been fetched and not yet read
    long descriptor;
    int is_at_end, has_error;
    unsigned char buffer[PUSHBACK_BYTES + INPUT_BYTES];
};

void __check_stream(FILE *stream);
// The next character, left unread, or EOF.
int __peek(FILE *stream);
// Gives unread input back to the file, so that its position is the stream's.
void __drop_input(FILE *stream);

// ---- Conversions.

long __read_width(const char **format);
// The size in bytes that `hh`, `h`, `l` and the like stand for, or an int's.
int __read_size(const char **format);
int __is_float_conversion(int letter);
void __store_integer(void *target, int size, long number);
// 36 for what is no digit in any base.
int __digit_value(int character);
long __format_float(char *text, size_t capacity, double number, int letter, long precision,
                    int is_alternate);

// The body of a variadic function that hands its `arguments` to another.
#define RETURN_WITH_ARGUMENTS(last, call) \
    va_list arguments;                    \
    va_start(arguments, last);            \
    int result = call;                    \
    va_end(arguments);                    \
    return result

#endif
