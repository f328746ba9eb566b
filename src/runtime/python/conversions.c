// `bool`, `int` and `float`: numbers from other numbers, and from text.
#include "runtime.h"

PyValue py_bool(PyValue value) {
    return bool_value(is_set(value));
}

static long digit_value(long byte) {
    if (byte >= '0' && byte <= '9')
        return byte - '0';
    return (byte | 32) >= 'a' && (byte | 32) <= 'z' ? (byte | 32) - 'a' + 10 : 36;
}

// Gives the text as a C string in lower case, without the spaces around it. Digits of other scripts
// become ASCII, and other unusual characters become '?'.
static char *prepare_numeral(PyText *text, PyValue string) {
    PyString *numeral = AS_STRING(py_str_strip(string, ABSENT));
    py_text_start(text);
    char *start = py_text_reserve(text, numeral->size + 1), *to = start;
    for (long offset = 0; offset < numeral->size;) {
        long code = py_decode(numeral->bytes, &offset);
        if (code >= 0x80)
            code = py_decimal_value(code) < 0 ? '?' : '0' + py_decimal_value(code);
        *to++ = code <= ' ' ? '?' : code >= 'A' && code <= 'Z' ? code + 32 : code;
    }
    *to = 0;
    return start;
}

OUT_OF_LINE static long parse_integer(PyValue string, long given_base) {
    PyText text;
    const char *at = prepare_numeral(&text, string);
    long is_negative = *at == '-', base = given_base;
    at += *at == '-' || *at == '+';
    long prefix_base = at[0] != '0'   ? 0
                       : at[1] == 'x' ? 16
                       : at[1] == 'o' ? 8
                       : at[1] == 'b' ? 2
                                      : 0;
    if (prefix_base && (base == 0 || base == prefix_base)) {
        base = prefix_base;
        at += at[2] == '_' ? 3 : 2;
    } else if (base == 0) {
        // As in source code, only zero may start with a zero.
        base = *at == '0' ? 1 : 10;
    }

    // It counts downwards, since the lowest integer has no opposite.
    long negated = 0, has_overflowed = 0;
    for (long digit; (digit = digit_value(*at)) < base; at += at[1] == '_' ? 2 : 1) {
        has_overflowed |= __builtin_mul_overflow(negated, base, &negated);
        has_overflowed |= __builtin_sub_overflow(negated, digit, &negated);
        if (at[1] == 0 && has_overflowed)
            py_raise_overflow();
        if (at[1] == 0)
            return is_negative ? negated : py_checked_subtract(0, negated);
    }
    py_fail(&py_ValueError, "invalid literal for int() with base %d: %S", given_base,
            py_repr_string(string));
}

// A few digits and nothing else is the usual case.
static long parse_decimal(PyValue string) {
    const char *at = AS_STRING(string)->bytes, *end = at + AS_STRING(string)->size;
    if (at == end || end - at > 18)
        return parse_integer(string, 10);
    long number = 0;
    for (; at < end; at++) {
        if (*at < '0' || *at > '9')
            return parse_integer(string, 10);
        number = number * 10 + (*at - '0');
    }
    return number;
}

PyValue py_int(PyValue value, PyValue base) {
    if (base.tag != PY_ABSENT) {
        long radix = py_index(base);
        if (radix < 0 || radix == 1 || radix > 36)
            py_value_error("int() base must be >= 2 and <= 36, or 0");
        py_expect_string(value, "int() can't convert non-string with explicit base");
        return int_value(parse_integer(value, radix));
    }
    if (value.tag == PY_STRING)
        return int_value(parse_decimal(value));
    if (value.tag == PY_FLOAT)
        return int_value(py_float_to_int(as_float(value)));
    if (value.tag == PY_ABSENT)
        return int_value(0);
    PyValue result = py_call_unary(SPECIAL_INT, value);
    if (result.tag != PY_ABSENT && !(result.tag & PY_INTEGRAL))
        py_type_error("__int__ returned non-int (type %s)", result);
    long number;
    if (!py_try_index(result.tag == PY_ABSENT ? value : result, &number))
        py_type_error(
            "int() argument must be a string, a bytes-like object or a real number, not '%s'",
            value);
    return int_value(number);
}

// `strtod` would also take hexadecimal and "nan(...)", and takes no underscores.
static double parse_real(PyValue string) {
    PyText text;
    char *start = prepare_numeral(&text, string), *to = start, *end;
    for (char *from = start; *from; from++) {
        if (*from != '_' || from == start || digit_value(from[-1]) > 9 || digit_value(from[1]) > 9)
            *to++ = *from == 'x' || *from == '(' ? '?' : *from;
    }
    *to = 0;
    double number = strtod(start, &end);
    if (end == start || end != to)
        py_fail(&py_ValueError, "could not convert string to float: %S", py_repr_string(string));
    return number;
}

OUT_OF_LINE static double real_of_object(PyValue value, const char *complaint) {
    PyValue result = py_call_unary(SPECIAL_FLOAT, value);
    if (result.tag == PY_FLOAT)
        return as_float(result);
    if (result.tag != PY_ABSENT)
        py_fail(&py_TypeError, "%s.__float__ returned non-float (type %s)", py_type_name(value),
                py_type_name(result));
    long number;
    if (!py_try_index(value, &number))
        py_type_error(complaint, value);
    return number;
}

OUT_OF_LINE double py_real(PyValue value) {
    return value.tag & PY_NUMBER ? as_real(value)
                                 : real_of_object(value, "must be real number, not %s");
}

// Up to fifteen digits and a point are the usual case. Dividing two exact floats rounds rightly.
static double parse_plain_real(PyValue string) {
    const char *at = AS_STRING(string)->bytes, *end = at + AS_STRING(string)->size;
    if (end - at > 15 || *at < '0' || *at > '9')
        return parse_real(string);
    long digits = 0, unit = 0;
    for (; at < end; at++) {
        if (*at >= '0' && *at <= '9') {
            digits = digits * 10 + (*at - '0');
            unit *= 10;
        } else if (*at == '.' && unit == 0) {
            unit = 1;
        } else {
            return parse_real(string);
        }
    }
    return unit == 0 ? digits : (double)digits / unit;
}

PyValue py_float(PyValue value) {
    if (value.tag & PY_NUMBER)
        return float_value(as_real(value));
    if (value.tag == PY_STRING)
        return float_value(parse_plain_real(value));
    return float_value(
        value.tag == PY_ABSENT
            ? 0
            : real_of_object(value,
                             "float() argument must be a string or a real number, not '%s'"));
}

PyValue py_float_is_integer(PyValue self) {
    return bool_value(isfinite(as_float(self)) && trunc(as_float(self)) == as_float(self));
}

PyValue py_int_bit_length(PyValue self) {
    long length = 0;
    for (unsigned long bits = magnitude_of(self.payload); bits != 0; bits >>= 1)
        length++;
    return int_value(length);
}

PyValue py_int_bit_count(PyValue self) {
    long count = 0;
    for (unsigned long bits = magnitude_of(self.payload); bits != 0; bits &= bits - 1)
        count++;
    return int_value(count);
}
