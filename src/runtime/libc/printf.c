// The printf family. One formatter serves them all, and writes to a sink: a string of limited
// size, or a small buffer that is sent to a stream when it fills and when the call ends.
#include "libc.h"

typedef struct {
    FILE *stream; // NULL when the buffer is the destination
    char *buffer;
    size_t used, capacity;
    size_t total; // with what did not fit or has been sent
    int has_failed;
} Sink;

// % flags width .precision size letter
typedef struct {
    int is_left, is_zero_padded, is_alternate;
    char sign; // what a positive number starts with, if anything
    long width, precision;
    int size, letter;
} Conversion;

static void send_sink(Sink *sink) {
    if (fwrite(sink->buffer, 1, sink->used, sink->stream) < sink->used)
        sink->has_failed = 1;
    sink->used = 0;
}

static void put_bytes(Sink *sink, const char *bytes, size_t size) {
    sink->total += size;
    while (size > 0) {
        size_t room = sink->capacity - sink->used;
        size_t part = size < room ? size : room;
        char *to = sink->buffer + sink->used;
        sink->used += part;
        size -= part;
        for (char *end = to + part; to < end;)
            *to++ = *bytes++;
        if (!sink->stream)
            return;
        if (size > 0)
            send_sink(sink);
    }
}

static void put_repeated(Sink *sink, const char *character, long count) {
    for (; count > 0; count--)
        put_bytes(sink, character, 1);
}

// Writes the prefix, `zeros` zeros and the body, padded to the conversion's width.
static void put_field(Sink *sink, Conversion *conversion, const char *prefix, long zeros,
                      const char *body, size_t size) {
    size_t prefix_size = *prefix ? strlen(prefix) : 0;
    long padding = conversion->width - (long)(prefix_size + zeros + size);
    if (padding > 0 && !conversion->is_left) {
        if (conversion->is_zero_padded)
            zeros += padding;
        else
            put_repeated(sink, " ", padding);
        padding = 0;
    }
    if (prefix_size)
        put_bytes(sink, prefix, prefix_size);
    put_repeated(sink, "0", zeros);
    put_bytes(sink, body, size);
    put_repeated(sink, " ", padding);
}

static void put_text(Sink *sink, Conversion *conversion, const char *text, size_t size) {
    conversion->is_zero_padded = 0;
    put_field(sink, conversion, "", 0, text, size);
}

static void put_integer(Sink *sink, Conversion *conversion, unsigned long number, char sign) {
    int letter = conversion->letter;
    const char *digits = letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    unsigned long base = letter == 'o' ? 8 : letter == 'b' ? 2 : (letter | 32) == 'x' ? 16 : 10;
    char text[64], *end = text + sizeof text, *start = end;
    for (unsigned long rest = number, quotient; rest > 0; rest = quotient) {
        quotient = rest / base;
        *--start = digits[rest - quotient * base];
    }

    long zeros = (conversion->precision < 0 ? 1 : conversion->precision) - (end - start);
    if (conversion->precision >= 0)
        conversion->is_zero_padded = 0;
    char prefix[4] = {sign};
    if (conversion->is_alternate && base == 8 && zeros < 1)
        zeros = 1;
    if (conversion->is_alternate && (base == 16 || base == 2) && number != 0) {
        prefix[sign != 0] = '0';
        prefix[(sign != 0) + 1] = letter;
    }
    put_field(sink, conversion, prefix, zeros > 0 ? zeros : 0, start, end - start);
}

__attribute__((noinline)) static void put_float(Sink *sink, Conversion *conversion, double number) {
    char prefix[4] = {0};
    prefix[0] = signbit(number) ? '-' : conversion->sign;
    int letter = tolower(conversion->letter);
    if (!isfinite(number))
        conversion->is_zero_padded = 0;

    // The largest double has 309 digits before the point.
    char small[400];
    size_t capacity = conversion->precision + 320;
    char *text = capacity <= sizeof small ? small : malloc(capacity);
    if (!text) {
        sink->has_failed = 1;
        return;
    }
    long size = __format_float(text, capacity, fabs(number), letter, conversion->precision,
                               conversion->is_alternate);
    if (letter != conversion->letter)
        for (long i = 0; i < size; i++)
            text[i] = toupper(text[i]);
    // Zeros go after the "0x" of %a.
    long moved = letter == 'a' && isfinite(number) ? 2 : 0;
    strncat(prefix, text, moved);
    put_field(sink, conversion, prefix, 0, text + moved, size - moved);
    if (text != small)
        free(text);
}

static long read_amount(const char **format, va_list *arguments) {
    if (**format != '*')
        return __read_width(format);
    ++*format;
    return va_arg(*arguments, int);
}

static const char *read_conversion(Conversion *conversion, const char *format, va_list *arguments) {
    *conversion = (Conversion){.precision = -1};
    for (; *format <= '0'; format++) {
        if (*format == '-')
            conversion->is_left = 1;
        else if (*format == '0')
            conversion->is_zero_padded = 1;
        else if (*format == '#')
            conversion->is_alternate = 1;
        else if (*format == '+' || (*format == ' ' && !conversion->sign))
            conversion->sign = *format;
        else if (*format != ' ' && *format != '\'')
            break;
    }
    conversion->width = read_amount(&format, arguments);
    if (conversion->width < 0) {
        conversion->is_left = 1;
        conversion->width = -conversion->width;
    }
    if (*format == '.') {
        format++;
        long precision = read_amount(&format, arguments);
        conversion->precision = precision < 0 ? -1 : precision;
    }
    conversion->size = __read_size(&format);
    conversion->letter = *format;
    return *format ? format + 1 : format;
}

// Returns 0 if the letter is no conversion.
static int put_conversion(Sink *sink, Conversion *conversion, va_list *arguments) {
    int unused_bits = 64 - 8 * conversion->size;
    switch (conversion->letter) {
    case 'd':
    case 'i': {
        long number = (long)(va_arg(*arguments, unsigned long) << unused_bits) >> unused_bits;
        put_integer(sink, conversion, number < 0 ? -(unsigned long)number : number,
                    number < 0 ? '-' : conversion->sign);
        return 1;
    }
    case 'u':
    case 'o':
    case 'x':
    case 'X':
    case 'b':
        put_integer(sink, conversion,
                    va_arg(*arguments, unsigned long) << unused_bits >> unused_bits, 0);
        return 1;
    case 'p': {
        void *pointer = va_arg(*arguments, void *);
        conversion->letter = 'x';
        conversion->is_alternate = 1;
        if (pointer)
            put_integer(sink, conversion, (size_t)pointer, conversion->sign);
        else
            put_text(sink, conversion, "(nil)", 5);
        return 1;
    }
    case 'c': {
        char character = va_arg(*arguments, int);
        put_text(sink, conversion, &character, 1);
        return 1;
    }
    case 's': {
        const char *text = va_arg(*arguments, char *);
        size_t limit = conversion->precision;
        if (!text)
            text = limit >= 6 ? "(null)" : "";
        put_text(sink, conversion, text, strnlen(text, limit));
        return 1;
    }
    case 'n': __store_integer(va_arg(*arguments, void *), conversion->size, sink->total); return 1;
    case '%': put_bytes(sink, "%", 1); return 1;
    }
    if (!__is_float_conversion(conversion->letter))
        return 0;
    put_float(sink, conversion, va_arg(*arguments, double));
    return 1;
}

static void put_formatted(Sink *sink, const char *format, va_list list) {
    va_list arguments;
    va_copy(arguments, list);
    while (*format) {
        const char *start = format;
        if (*format == '%') {
            Conversion conversion;
            format = read_conversion(&conversion, format + 1, &arguments);
            if (!conversion.letter)
                sink->has_failed = 1;
            if (!conversion.letter || put_conversion(sink, &conversion, &arguments))
                continue;
        } else {
            while (*format && *format != '%')
                format++;
        }
        put_bytes(sink, start, format - start);
    }
    va_end(arguments);
}

int vfprintf(FILE *stream, const char *format, va_list arguments) {
    char buffer[512];
    Sink sink = {stream, buffer, 0, sizeof buffer};
    __check_stream(stream);
    put_formatted(&sink, format, arguments);
    send_sink(&sink);
    return sink.has_failed ? -1 : (int)sink.total;
}

int vsnprintf(char *text, size_t size, const char *format, va_list arguments) {
    Sink sink = {NULL, text, 0, size > 0 ? size - 1 : 0};
    put_formatted(&sink, format, arguments);
    if (size > 0)
        text[sink.used] = 0;
    return sink.has_failed ? -1 : (int)sink.total;
}

int vprintf(const char *format, va_list arguments) {
    return vfprintf(stdout, format, arguments);
}

int vsprintf(char *text, const char *format, va_list arguments) {
    return vsnprintf(text, INT_MAX, format, arguments);
}

int printf(const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vfprintf(stdout, format, arguments));
}

int fprintf(FILE *stream, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vfprintf(stream, format, arguments));
}

int sprintf(char *text, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vsprintf(text, format, arguments));
}

int snprintf(char *text, size_t size, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vsnprintf(text, size, format, arguments));
}

static int print_to_new_string(char **text, const char *format, va_list arguments) {
    int size = vsnprintf(NULL, 0, format, arguments);
    *text = size < 0 ? NULL : malloc(size + 1);
    return *text ? vsprintf(*text, format, arguments) : -1;
}

int asprintf(char **text, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, print_to_new_string(text, format, arguments));
}
