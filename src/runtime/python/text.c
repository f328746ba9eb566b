// Building text piece by piece, in a buffer that doubles when it is full.
#include "runtime.h"

// What py_copy_bytes may write beyond the text.
enum { TEXT_SLACK = 8 };

void py_text_start(PyText *text) {
    text->bytes = text->small;
    text->size = 0;
    text->capacity = sizeof text->small - TEXT_SLACK;
}

OUT_OF_LINE static void grow_text(PyText *text, long extra) {
    if (extra > INT_MAX)
        py_raise_memory();
    long capacity = 2 * text->size + extra;
    char *bytes = py_allocate_slowly(PY_HOLDS_BYTES, capacity + TEXT_SLACK);
    text->bytes = memcpy(bytes, text->bytes, text->size);
    text->capacity = capacity;
}

char *py_text_reserve(PyText *text, long size) {
    if (size > text->capacity - text->size)
        grow_text(text, size);
    return text->bytes + text->size;
}

OUT_OF_LINE PyValue py_text_finish(PyText *text) {
    return py_string_from(text->bytes, text->size);
}

OUT_OF_LINE static void write_long(PyText *text, const char *bytes, long size) {
    py_copy_bytes(py_text_reserve(text, size), bytes, size);
    text->size += size;
}

OUT_OF_LINE void py_write(PyText *text, const char *bytes, long size) {
    long start = text->size;
    if (size > 8 || start + size > text->capacity) {
        write_long(text, bytes, size);
        return;
    }
    text->size = start + size;
    WORD_AT(text->bytes + start) = WORD_AT(bytes);
}

OUT_OF_LINE void py_write_byte(PyText *text, long byte) {
    *py_text_reserve(text, 1) = byte;
    text->size++;
}

OUT_OF_LINE void py_write_literal(PyText *text, const char *literal) {
    long size = 0;
    while (literal[size])
        size++;
    py_write(text, literal, size);
}

void py_write_string(PyText *text, PyString *string) {
    py_write(text, string->bytes, string->size);
}

// In UTF-8, the first byte says how many follow, and each of those carries six bits.
OUT_OF_LINE void py_write_character(PyText *text, long code) {
    if (code < 0x80) {
        py_write_byte(text, code);
        return;
    }
    long following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    py_write_byte(text, 0xff80 >> following | code >> 6 * following);
    while (following-- > 0)
        py_write_byte(text, 0x80 | (code >> 6 * following & 0x3f));
}

void py_write_repeated(PyText *text, long code, long count) {
    if (count <= 0)
        return;
    char *to = py_text_reserve(text, count);
    if (code < 0x80) {
        text->size += count;
        for (char *end = to + count; to < end; to++)
            *to = code;
        return;
    }
    for (; count > 0; count--)
        py_write_character(text, code);
}

OUT_OF_LINE void py_write_digits(PyText *text, unsigned long number, long base, long at_least) {
    char digits[64 + TEXT_SLACK], *end = digits + 64, *start = end;
    // Dividing by ten is multiplying by 2^35 / 10, which is much quicker.
    for (unsigned long quotient; number > 0; number = quotient) {
        quotient = base == 10 && number >> 32 == 0 ? number * 0xcccccccd >> 35 : number / base;
        *--start = "0123456789abcdef"[number - quotient * base];
    }
    if (at_least > end - start)
        py_write_repeated(text, '0', at_least - (end - start));
    py_write(text, start, end - start);
}

OUT_OF_LINE void py_write_integer(PyText *text, long number) {
    if (number < 0)
        py_write_byte(text, '-');
    py_write_digits(text, magnitude_of(number), 10, 1);
}

OUT_OF_LINE void py_write_format_list(PyText *text, const char *format, va_list arguments) {
    for (; *format; format++) {
        const char *start = format;
        while (*format && *format != '%')
            format++;
        py_write(text, start, format - start);
        if (!*format)
            return;
        if (*++format == '%')
            py_write_byte(text, '%');
        else if (*format == 's')
            py_write_literal(text, va_arg(arguments, const char *));
        else if (*format == 'S')
            py_write_string(text, va_arg(arguments, PyString *));
        else if (*format == 'c')
            py_write_character(text, va_arg(arguments, long));
        else if (*format == 'x')
            py_write_digits(text, va_arg(arguments, long), 16, 1);
        else
            py_write_integer(text, va_arg(arguments, long));
    }
}

void py_write_format(PyText *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    py_write_format_list(text, format, arguments);
    va_end(arguments);
}
