// `format(value, specification)`, which f-strings, `str.format` and `%` all come down to.
//
// A number is a prefix (its sign, "0x"), digits that may be grouped, and the rest. Padding goes
// before, after or around it, or between the prefix and the digits.
#include "runtime.h"

OUT_OF_LINE long py_read_count(PyString *string, long *offset) {
    long count = -1;
    for (; *offset < string->size && string->bytes[*offset] >= '0' && string->bytes[*offset] <= '9';
         ++*offset) {
        if (count > INT_MAX / 10)
            py_value_error("Too many decimal digits in format string");
        count = (count < 0 ? 0 : count * 10) + string->bytes[*offset] - '0';
    }
    return count;
}

OUT_OF_LINE long py_take_one_of(PyString *string, long *offset, const char *choices) {
    for (; *offset < string->size && *choices; choices++)
        if (*choices == string->bytes[*offset])
            return string->bytes[(*offset)++];
    return 0;
}

OUT_OF_LINE static void parse_format(PyFormat *format, PyString *specification, PyValue value) {
    long offset = 0, fill = py_decode(specification->bytes, &offset);
    format->align = py_take_one_of(specification, &offset, "<>^=");
    long has_fill = format->align != 0;
    format->fill = has_fill ? fill : ' ';
    if (!has_fill) {
        offset = 0;
        format->align = py_take_one_of(specification, &offset, "<>^=");
    }
    format->sign = py_take_one_of(specification, &offset, "+- ");
    format->has_no_negative_zero = py_take_one_of(specification, &offset, "z");
    format->is_alternate = py_take_one_of(specification, &offset, "#");
    if (!has_fill && py_take_one_of(specification, &offset, "0")) {
        format->fill = '0';
        if (!format->align && value.tag != PY_STRING)
            format->align = '=';
    }
    format->width = py_read_count(specification, &offset);
    format->grouping = py_take_one_of(specification, &offset, ",_");
    format->precision = -1;
    if (py_take_one_of(specification, &offset, ".") &&
        (format->precision = py_read_count(specification, &offset)) < 0)
        py_value_error("Format specifier missing precision");
    format->type = offset < specification->size ? py_decode(specification->bytes, &offset) : 0;
    format->minimum_digits = 1;
    if (offset < specification->size)
        py_fail(&py_ValueError, "Invalid format specifier '%S' for object of type '%s'",
                specification, py_type_name(value));
}

// How much of the padding goes before.
static long leading_share(long padding, long align) {
    return align == '>' ? padding : align == '^' ? padding / 2 : 0;
}

OUT_OF_LINE void py_format_text(PyText *text, PyString *string, PyFormat *format) {
    long length = format->precision >= 0 && format->precision < string->length ? format->precision
                                                                               : string->length;
    long padding = format->width > length ? format->width - length : 0,
         before = leading_share(padding, format->align);
    py_write_repeated(text, format->fill, before);
    py_write(text, string->bytes, py_byte_offset(string, length));
    py_write_repeated(text, format->fill, padding - before);
}

// The first `digits` bytes of the body are the ones to group.
static void lay_out_number(PyText *text, PyFormat *format, long is_negative, PyText *body,
                           long digits) {
    long type = format->type, is_binary = type == 'b' || type == 'o' || type == 'x' || type == 'X';
    long sign = is_negative ? '-' : format->sign == '-' ? 0 : format->sign;
    long has_base = is_binary && format->is_alternate, group = is_binary ? 4 : 3;
    long room = format->width - (sign != 0) - 2 * has_base - (body->size - digits);
    // Zeros that pad are grouped like any other digits.
    long shown = digits, grouping = digits > 0 ? format->grouping : 0;
    while (grouping && format->fill == '0' && format->align == '=' &&
           shown + (shown - 1) / group < room)
        shown++;
    long padding = room - shown - (grouping ? (shown - 1) / group : 0);
    long before = leading_share(padding, format->align ? format->align : '>');

    if (type == 'X' || type == 'E' || type == 'F' || type == 'G')
        for (long i = 0; i < body->size; i++)
            body->bytes[i] -= body->bytes[i] >= 'a' ? 32 : 0;
    py_write_repeated(text, format->fill, before);
    if (sign)
        py_write_byte(text, sign);
    if (has_base)
        py_write_format(text, "0%c", type);
    if (format->align == '=')
        py_write_repeated(text, format->fill, before = padding);
    for (long left = shown; grouping && left > 0; left--) {
        py_write_byte(text, left > digits ? '0' : body->bytes[digits - left]);
        if (left > 1 && left % group == 1)
            py_write_byte(text, grouping);
    }
    long written = grouping ? digits : 0;
    py_write(text, body->bytes + written, body->size - written);
    if (padding > 0)
        py_write_repeated(text, format->fill, padding - before);
}

void py_format_integer(PyText *text, long number, PyFormat *format) {
    long type = format->type, base = type == 'b'                  ? 2
                                     : type == 'o'                ? 8
                                     : type == 'x' || type == 'X' ? 16
                                                                  : 10;
    PyText body;
    py_text_start(&body);
    py_write_digits(&body, magnitude_of(number), base, format->minimum_digits);
    lay_out_number(text, format, number < 0, &body, body.size);
}

// With a precision and no type: as `g`, but a whole number keeps ".0", which counts as a digit.
static void write_general(PyText *body, double magnitude, long precision, long is_alternate) {
    py_write_rounded(body, magnitude, 'g', precision, is_alternate);
    long whole_digits = strspn(body->bytes, "0123456789");
    if (strchr(body->bytes, 'e') || (whole_digits + 1 < body->size))
        return;
    if (whole_digits < precision) {
        py_write_literal(body, ".0");
        return;
    }
    body->size = 0;
    py_write_rounded(body, magnitude, 'e', precision - 1, is_alternate);
    char *exponent = strchr(body->bytes, 'e'), *end = exponent;
    while (!is_alternate && end > body->bytes + 1 && (end[-1] == '0' || end[-1] == '.'))
        end--;
    memmove(end, exponent, body->bytes + body->size - exponent);
    body->size -= exponent - end;
}

void py_format_float(PyText *text, double number, PyFormat *format) {
    long type = format->type, precision = format->precision;
    double magnitude = fabs(type == '%' ? number * 100 : number);
    PyText body;
    py_text_start(&body);
    if (!isfinite(magnitude) || (type == 0 && precision < 0))
        py_write_float(&body, magnitude);
    else if (type == 0)
        write_general(&body, magnitude, precision > 0 ? precision : 1, format->is_alternate);
    else
        py_write_rounded(&body, magnitude,
                         type == '%'   ? 'f'
                         : type == 'n' ? 'g'
                                       : type | 32,
                         precision < 0 ? 6 : precision, format->is_alternate);
    if (type == '%')
        py_write_byte(&body, '%');
    // `#` keeps the point even in "1e+20".
    if (format->is_alternate && body.bytes[1] == 'e' && body.size > 1) {
        memmove(body.bytes + 2, body.bytes + 1, body.size++ - 1);
        body.bytes[1] = '.';
    }

    *py_text_reserve(&body, 1) = 0;
    long digits = 0;
    while (body.bytes[digits] >= '0' && body.bytes[digits] <= '9')
        digits++;
    long is_negative = float_value(number).payload < 0 && number == number;
    if (format->has_no_negative_zero && digits > 0 && strtod(body.bytes, NULL) == 0)
        is_negative = 0;
    lay_out_number(text, format, is_negative, &body, digits);
}

static long is_type_among(PyFormat *format, const char *types) {
    return format->type < 0x80 && strchr(types, format->type);
}

OUT_OF_LINE static void check_format(PyFormat *format, PyValue value) {
    long is_string = value.tag == PY_STRING,
         type = format->type == 0 && is_string ? 's' : format->type;
    if (format->grouping &&
        (type == 's' ||
         !is_type_among(format, format->grouping == ',' ? "deEfFgG%" : "deEfFgG%boxX")))
        py_fail(&py_ValueError, "Cannot specify '%c' with '%c'.", format->grouping, type);
    if (!is_type_among(format, is_string               ? "s"
                               : value.tag == PY_FLOAT ? "eEfFgGn%"
                                                       : "eEfFgGn%dbcoxX"))
        py_fail(&py_ValueError, "Unknown format code '%c' for object of type '%s'", type,
                py_type_name(value));
    const char *kind = is_string                                                   ? "string"
                       : value.tag != PY_FLOAT && is_type_among(format, "dbcoxXn") ? "integer"
                                                                                   : NULL;
    const char *banned = NULL;
    if (kind && !is_string && format->precision >= 0)
        banned = "Precision";
    else if (is_string && format->sign)
        banned = format->sign == ' ' ? "Space" : "Sign";
    else if (kind && format->has_no_negative_zero)
        banned = "Negative zero coercion (z)";
    else if (is_string && format->is_alternate)
        banned = "Alternate form (#)";
    else if (is_string && format->align == '=')
        banned = "'=' alignment";
    if (banned)
        py_fail(&py_ValueError, "%s not allowed in %s format specifier", banned, kind);
    if (type == 'c' && (format->sign || format->is_alternate))
        py_fail(&py_ValueError, "%s not allowed with integer format specifier 'c'",
                format->sign ? "Sign" : "Alternate form (#)");
}

PyString *py_format_character(long code) {
    if (code < 0 || code > 0x10ffff)
        py_raise_message(&py_OverflowError, "%c arg not in range(0x110000)");
    return AS_STRING(py_chr(int_value(code)));
}

static PyValue format_object(PyValue value, PyValue specification) {
    PyValue result = py_call_special(SPECIAL_FORMAT, value, specification);
    if (result.tag != PY_ABSENT)
        return string_value(py_expect_string(result, "__format__ must return a str, not %s"));
    if (AS_STRING(specification)->size > 0)
        py_type_error("unsupported format string passed to %s.__format__", value);
    return py_str(value);
}

// A loop uses the same few specifications again and again. One of under 8 bytes is one word, and
// that word and the value's type find it here, parsed and checked.
static PyFormat *format_for(PyString *specification, PyValue value) {
    static struct {
        unsigned long key;
        PyFormat format;
    } known[16];
    unsigned long key = specification->size < 8 && specification->bytes[specification->size - 1]
                            ? WORD_AT(specification->bytes) << 8 | value.tag
                            : 0;
    long index = py_mix_word(key) >> 20 & 15;
    if (key == 0 || known[index].key != key) {
        known[index].key = 0;
        parse_format(&known[index].format, specification, value);
        check_format(&known[index].format, value);
        known[index].key = key;
    }
    return &known[index].format;
}

PyValue py_format(PyValue value, PyValue specification) {
    if (specification.tag == PY_ABSENT)
        specification = py_str(ABSENT);
    if (py_expect_string(specification, "format() argument 2 must be str, not %s")->size == 0 ||
        !(value.tag & (PY_NUMBER | PY_STRING)))
        return format_object(value, specification);
    PyFormat *format = format_for(AS_STRING(specification), value);

    PyText text;
    py_text_start(&text);
    if (value.tag == PY_STRING) {
        py_format_text(&text, AS_STRING(value), format);
    } else if (format->type == 'c') {
        if (!format->align || format->align == '=')
            format->align = '>';
        py_format_text(&text, py_format_character(value.payload), format);
    } else if (value.tag != PY_FLOAT &&
               (format->type == 0 || format->type == 'd' || is_type_among(format, "boxXn"))) {
        py_format_integer(&text, value.payload, format);
    } else {
        py_format_float(&text, as_real(value), format);
    }
    return py_text_finish(&text);
}

static PyValue write_in_base(PyValue value, long type) {
    PyFormat format = {.type = type, .is_alternate = 1, .minimum_digits = 1};
    PyText text;
    py_text_start(&text);
    py_format_integer(&text, py_index(value), &format);
    return py_text_finish(&text);
}

PyValue py_bin(PyValue value) {
    return write_in_base(value, 'b');
}

PyValue py_oct(PyValue value) {
    return write_in_base(value, 'o');
}

PyValue py_hex(PyValue value) {
    return write_in_base(value, 'x');
}
