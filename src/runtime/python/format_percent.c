// `pattern % values`. Each `%(key)flags width.precision type` becomes a PyFormat.
#include "runtime.h"

typedef struct {
    PyString *pattern;
    long offset;
    PyValue *next, *end; // the values not yet used
} PercentState;

static PyValue next_percent_value(PercentState *state) {
    if (state->next == state->end)
        py_raise_message(&py_TypeError, "not enough arguments for format string");
    return *state->next++;
}

static long take_from_pattern(PercentState *state, const char *choices) {
    // Flags and the like all come before the letters, and a conversion is mostly just a letter.
    if (state->pattern->bytes[state->offset] >= 'A' && *choices < 'A')
        return 0;
    return py_take_one_of(state->pattern, &state->offset, choices);
}

static long read_percent_amount(PercentState *state) {
    if (!take_from_pattern(state, "*")) {
        long count = py_read_count(state->pattern, &state->offset);
        return count < 0 ? 0 : count;
    }
    PyValue amount = next_percent_value(state);
    if (!(amount.tag & PY_INTEGRAL))
        py_raise_message(&py_TypeError, "* wants int");
    if (magnitude_of(amount.payload) > INT_MAX)
        py_raise_memory();
    return amount.payload;
}

static PyValue read_percent_key(PercentState *state, PyValue mapping) {
    if (!has_layout(mapping, PY_LAYOUT_DICT) && mapping.tag != PY_LIST && !is_instance(mapping))
        py_raise_message(&py_TypeError, "format requires a mapping");
    long start = state->offset,
         end = py_search(state->pattern, &py_characters[')'], start, state->pattern->size);
    if (end < 0)
        py_value_error("incomplete format key");
    state->offset = end + 1;
    state->next = state->end;
    return py_get_item(mapping, py_substring(state->pattern, start, end));
}

static void read_percent_format(PyFormat *format, PercentState *state) {
    *format = (PyFormat){.fill = ' ', .align = '>', .precision = -1, .minimum_digits = 1};
    long is_zero_padded = 0;
    for (long flag; (flag = take_from_pattern(state, "-+ #0"));) {
        if (flag == '-')
            format->align = '<';
        else if (flag == '+' || (flag == ' ' && !format->sign))
            format->sign = flag;
        format->is_alternate |= flag == '#';
        is_zero_padded |= flag == '0';
    }
    if ((format->width = read_percent_amount(state)) < 0) {
        format->width = -format->width;
        format->align = '<';
    }
    if (take_from_pattern(state, ".") && (format->precision = read_percent_amount(state)) < 0)
        format->precision = 0;
    take_from_pattern(state, "hlL");
    if (state->offset == state->pattern->size)
        py_value_error("incomplete format");
    format->type = py_decode(state->pattern->bytes, &state->offset);
    if (is_zero_padded && format->align == '>' && !strchr("srac", format->type)) {
        format->fill = '0';
        format->align = '=';
    }
}

static void write_percent_integer(PyText *text, PyValue value, PyFormat *format) {
    long type = format->type, is_decimal = type == 'd' || type == 'i' || type == 'u', number;
    if (is_decimal && value.tag == PY_FLOAT && fabs(as_float(value)) > 1e18 &&
        isfinite(as_float(value))) {
        // It is whole already, and may not fit in an int.
        format->type = 'f';
        format->precision = format->is_alternate = 0;
        py_format_float(text, as_float(value), format);
        return;
    }
    if (is_decimal && value.tag == PY_FLOAT)
        number = py_float_to_int(as_float(value));
    else if (!py_try_index(value, &number))
        py_fail(&py_TypeError, "%%%c format: %s is required, not %s", type,
                is_decimal ? "a real number" : "an integer", py_type_name(value));
    if (format->precision > 1)
        format->minimum_digits = format->precision;
    py_format_integer(text, number, format);
}

// Returns 0 if the type is unknown.
static long write_percent_value(PyText *text, PyValue value, PyFormat *format) {
    switch (format->type) {
    case 's': py_format_text(text, AS_STRING(py_str(value)), format); return 1;
    case 'r': py_format_text(text, py_repr_string(value), format); return 1;
    case 'a': py_format_text(text, AS_STRING(py_ascii(value)), format); return 1;
    case 'c':
        if (value.tag & PY_INTEGRAL)
            value = string_value(py_format_character(value.payload));
        if (value.tag != PY_STRING || AS_STRING(value)->length != 1)
            py_raise_message(&py_TypeError, "%c requires int or char");
        format->precision = -1;
        py_format_text(text, AS_STRING(value), format);
        return 1;
    case 'd':
    case 'i':
    case 'u':
    case 'o':
    case 'x':
    case 'X': write_percent_integer(text, value, format); return 1;
    case 'e':
    case 'E':
    case 'f':
    case 'F':
    case 'g':
    case 'G': py_format_float(text, py_real(value), format); return 1;
    }
    return 0;
}

PyValue py_percent_format(PyString *pattern, PyValue values) {
    PercentState state = {pattern, 0, &values, &values + 1};
    if (has_layout(values, PY_LAYOUT_TUPLE)) {
        state.next = AS_TUPLE(values)->items;
        state.end = state.next + AS_TUPLE(values)->length;
    }
    PyText text;
    py_text_start(&text);
    while (state.offset < pattern->size) {
        long byte = pattern->bytes[state.offset++];
        if (byte != '%' || take_from_pattern(&state, "%")) {
            py_write_byte(&text, byte);
            continue;
        }
        PyValue value = take_from_pattern(&state, "(") ? read_percent_key(&state, values) : ABSENT;
        PyFormat format;
        read_percent_format(&format, &state);
        if (!write_percent_value(&text, value.tag == PY_ABSENT ? next_percent_value(&state) : value,
                                 &format))
            py_fail(&py_ValueError, "unsupported format character '%c' (0x%x) at index %d",
                    format.type >= ' ' && format.type <= '~' ? format.type : '?', format.type,
                    py_count_characters(pattern->bytes, state.offset) - 1);
    }
    // What can be subscripted might have been meant for keys.
    if (state.next != state.end && !(values.tag & (PY_LIST | PY_RANGE)) &&
        !has_layout(values, PY_LAYOUT_DICT))
        py_raise_message(&py_TypeError, "not all arguments converted during string formatting");
    return py_text_finish(&text);
}
