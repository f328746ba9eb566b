// Building text piece by piece, in a buffer that doubles when it is full.
#include "runtime.h"

// What py_copy_bytes may write beyond the text.
enum { TEXT_SLACK = 8 };

void py_text_start(PyText *text) {
    text->bytes = text->small;
    text->size = 0;
    text->capacity = sizeof text->small - TEXT_SLACK;
}

RARE static void grow_text(PyText *text, long extra) {
    if (extra > INT_MAX)
        py_raise_memory();
    long capacity = 2 * text->size + extra;
    char *bytes = py_allocate_any(PY_HOLDS_BYTES, capacity + TEXT_SLACK);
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

OUT_OF_LINE void py_write(PyText *text, const char *bytes, long size) {
    char *to = py_text_reserve(text, size);
    text->size += size;
    py_copy_bytes(to, bytes, size);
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

OUT_OF_LINE static void write_copies(PyText *text, long code, long count) {
    char *to = py_text_reserve(text, count);
    if (code < 0x80) {
        text->size += count;
        for (char *end = to + count; to < end; to += 8)
            WORD_AT(to) = code * EVERY_BYTE;
        return;
    }
    for (; count > 0; count--)
        py_write_character(text, code);
}

void py_write_repeated(PyText *text, long code, long count) {
    if (count > 0)
        write_copies(text, code, count);
}

// The digits of a number below 10^8, as the bytes of a word. Dividing by ten is multiplying by
// 2^35 / 10, which is much quicker.
INLINE unsigned long decimal_word(unsigned long number, long *count) {
    unsigned long word = 0;
    *count = 0;
    do {
        unsigned long quotient = number * 0xcccccccd >> 35;
        word = (word << 8) + '0' + number - quotient * 10;
        number = quotient;
        ++*count;
    } while (number > 0);
    return word;
}

OUT_OF_LINE static void write_any_digits(PyText *text, unsigned long number, long base,
                                         long at_least) {
    char digits[64 + TEXT_SLACK], *end = digits + 64, *start = end;
    for (; number > 0; number /= base)
        *--start = "0123456789abcdef"[number % base];
    py_write_repeated(text, '0', at_least - (end - start));
    py_write(text, start, end - start);
}

OUT_OF_LINE void py_write_digits(PyText *text, unsigned long number, long base, long at_least) {
    if (base != 10 || number >= 100000000 || at_least > 8) {
        write_any_digits(text, number, base, at_least);
        return;
    }
    long count;
    unsigned long word = decimal_word(number, &count);
    for (; count < at_least; count++)
        word = word << 8 | '0';
    WORD_AT(py_text_reserve(text, count)) = word;
    text->size += count;
}

RARE static PyString *any_int_to_string(long number) {
    PyText text;
    py_text_start(&text);
    py_write_integer(&text, number);
    return AS_STRING(py_text_finish(&text));
}

OUT_OF_LINE PyString *py_int_to_string(long number) {
    if ((unsigned long)number < 10)
        return &py_characters['0' + number];
    if ((unsigned long)number >= 10000000)
        return any_int_to_string(number);
    long count;
    unsigned long word = decimal_word(number, &count);
    return AS_STRING(py_short_string(word, count, count));
}

void py_write_integer(PyText *text, long number) {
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
