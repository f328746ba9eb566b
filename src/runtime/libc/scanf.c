// The scanf family. One scanner serves them all, and looks one character ahead in a stream or a
// string. It gathers a number's characters into a token, which strtol or strtod then converts.
#include "libc.h"

typedef struct {
    FILE *stream; // NULL when reading `text`
    const char *text;
    long consumed;
    long field_end; // the value of `consumed` at which the current field's width runs out
    int token_size;
    char token[1100];
} Scanner;

static int peek_input(Scanner *scanner) {
    if (scanner->consumed == scanner->field_end)
        return EOF;
    if (scanner->stream)
        return __peek(scanner->stream);
    int character = (unsigned char)scanner->text[scanner->consumed];
    return character ? character : EOF;
}

// Consumes the character that was just seen.
static void advance_input(Scanner *scanner) {
    scanner->consumed++;
    if (scanner->stream)
        scanner->stream->next++;
}

static void skip_spaces(Scanner *scanner) {
    while (isspace(peek_input(scanner)))
        advance_input(scanner);
}

static void take_character(Scanner *scanner, int character) {
    if (scanner->token_size < (int)sizeof scanner->token - 1)
        scanner->token[scanner->token_size++] = character;
    advance_input(scanner);
}

// Takes the next character if it is `wanted`, in either case.
static int take_if(Scanner *scanner, int wanted) {
    if (tolower(peek_input(scanner)) != wanted)
        return 0;
    take_character(scanner, wanted);
    return 1;
}

static int take_word(Scanner *scanner, const char *word) {
    while (*word && take_if(scanner, *word))
        word++;
    return !*word;
}

static void take_sign(Scanner *scanner) {
    int character = peek_input(scanner);
    if (character == '-' || character == '+')
        take_character(scanner, character);
}

static long take_digits(Scanner *scanner, int base) {
    long count = 0;
    for (int character; __digit_value(character = peek_input(scanner)) < base; count++)
        take_character(scanner, character);
    return count;
}

static int scan_integer(Scanner *scanner, int letter, int size, void *target) {
    int base = letter == 'd' || letter == 'u' ? 10 : letter == 'o' ? 8 : letter == 'i' ? 0 : 16;
    take_sign(scanner);
    int has_zero = base != 10 && take_if(scanner, '0');
    if (has_zero && base != 8 && take_if(scanner, 'x'))
        base = 16;
    else if (base == 0)
        base = has_zero ? 8 : 10;
    if (take_digits(scanner, base) == 0 && !has_zero)
        return 0;
    scanner->token[scanner->token_size] = 0;
    if (target && (letter == 'd' || letter == 'i'))
        __store_integer(target, size, strtol(scanner->token, NULL, base));
    else if (target)
        __store_integer(target, letter == 'p' ? sizeof(void *) : size,
                        strtoul(scanner->token, NULL, base));
    return 1;
}

static int take_float(Scanner *scanner) {
    take_sign(scanner);
    if (take_if(scanner, 'n'))
        return take_word(scanner, "an");
    if (take_if(scanner, 'i'))
        return take_word(scanner, "nf") && (!take_if(scanner, 'i') || take_word(scanner, "nity"));
    long digits = take_if(scanner, '0');
    int base = digits && take_if(scanner, 'x') ? 16 : 10;
    if (base == 16)
        digits = 0;
    digits += take_digits(scanner, base);
    if (take_if(scanner, '.'))
        digits += take_digits(scanner, base);
    if (digits && take_if(scanner, base == 16 ? 'p' : 'e')) {
        take_sign(scanner);
        take_digits(scanner, 10);
    }
    return digits > 0;
}

static int scan_float(Scanner *scanner, int size, void *target) {
    if (!take_float(scanner))
        return 0;
    scanner->token[scanner->token_size] = 0;
    if (target && size == sizeof(double))
        *(double *)target = strtod(scanner->token, NULL);
    else if (target)
        *(float *)target = strtof(scanner->token, NULL);
    return 1;
}

// The `]` that closes a set such as `^a-z]`, or the end of the format.
static const char *end_of_set(const char *set) {
    set += *set == '^';
    set += *set == ']';
    return set + strcspn(set, "]");
}

static int is_in_set(const char *set, const char *end, int character) {
    int is_inverted = *set == '^';
    const unsigned char *first = (const unsigned char *)set + is_inverted;
    for (const unsigned char *at = first; at < (const unsigned char *)end; at++) {
        int is_range = *at == '-' && at > first && (const char *)at + 1 < end && at[-1] <= at[1];
        if (is_range ? character >= at[-1] && character <= at[1] : character == *at)
            return !is_inverted;
    }
    return is_inverted;
}

// %c, %s and %[. `set` is what follows the letter.
static int scan_text(Scanner *scanner, int letter, const char *set, char *target) {
    const char *end = letter == '[' ? end_of_set(set) : NULL;
    long size = 0;
    for (int character; (character = peek_input(scanner)) != EOF; size++) {
        if (letter == 's' ? isspace(character) : end && !is_in_set(set, end, character))
            break;
        if (target)
            target[size] = character;
        advance_input(scanner);
    }
    if (target && size > 0 && letter != 'c')
        target[size] = 0;
    return size > 0;
}

static int scan_field(Scanner *scanner, const char *format, long width, int size, void *target) {
    int letter = *format, is_matched = 0;
    if (width > 0 || letter == 'c')
        scanner->field_end = scanner->consumed + (width > 0 ? width : 1);
    scanner->token_size = 0;
    if (letter == 'c' || letter == 's' || letter == '[')
        is_matched = scan_text(scanner, letter, format + 1, target);
    else if (strchr("diuoxXp", letter))
        is_matched = scan_integer(scanner, letter, size, target);
    else if (__is_float_conversion(letter))
        is_matched = scan_float(scanner, size, target);
    scanner->field_end = -1;
    return is_matched;
}

static int scan(FILE *stream, const char *text, const char *format, va_list arguments) {
    Scanner scanner;
    scanner.stream = stream;
    scanner.text = text;
    scanner.consumed = 0;
    scanner.field_end = -1;

    int assigned = 0;
    for (; *format; format++) {
        if (isspace(*format)) {
            skip_spaces(&scanner);
            continue;
        }
        if (*format != '%' || format[1] == '%') {
            if (*format == '%') {
                format++;
                skip_spaces(&scanner);
            }
            int character = peek_input(&scanner);
            if (character != (unsigned char)*format)
                return character == EOF && assigned == 0 ? EOF : assigned;
            advance_input(&scanner);
            continue;
        }

        int is_discarded = *++format == '*';
        format += is_discarded;
        long width = __read_width(&format);
        int size = __read_size(&format);
        if (!*format || (*format == '[' && !*end_of_set(format + 1)))
            break;
        void *target = is_discarded ? NULL : va_arg(arguments, void *);
        if (!is_discarded && !target)
            __memory_fault("scanf was given a null pointer to store into: is an `&` missing?");
        if (*format == 'n') {
            if (target)
                __store_integer(target, size, scanner.consumed);
            continue;
        }
        if (*format != 'c' && *format != '[')
            skip_spaces(&scanner);
        if (peek_input(&scanner) == EOF)
            return assigned == 0 ? EOF : assigned;
        if (!scan_field(&scanner, format, width, size, target))
            break;
        assigned += !is_discarded;
        if (*format == '[')
            format = end_of_set(format + 1);
    }
    return assigned;
}

int vfscanf(FILE *stream, const char *format, va_list arguments) {
    __check_stream(stream);
    return scan(stream, NULL, format, arguments);
}

int vsscanf(const char *text, const char *format, va_list arguments) {
    return scan(NULL, text, format, arguments);
}

int vscanf(const char *format, va_list arguments) {
    return vfscanf(stdin, format, arguments);
}

int scanf(const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vfscanf(stdin, format, arguments));
}

int fscanf(FILE *stream, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vfscanf(stream, format, arguments));
}

int sscanf(const char *text, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vsscanf(text, format, arguments));
}
