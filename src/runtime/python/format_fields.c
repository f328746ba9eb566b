// `pattern.format(...)`. A field is `{name[key].attribute!conversion:specification}`, and its
// specification may hold fields of its own.
#include "runtime.h"

typedef struct {
    PyTuple *values;
    PyValue keywords;
    long automatic_count; // how many fields had no name
    long has_numbered;
} FieldSource;

static void write_fields(PyText *text, PyString *pattern, FieldSource *source, long depth);

// Reads up to one of the `stops`. Digits make an int, and anything else a string.
static PyValue read_field_key(PyString *field, long *offset, const char *stops) {
    long start = *offset, number = py_read_count(field, offset), after_digits = *offset;
    while (*offset < field->size && !strchr(stops, field->bytes[*offset]))
        ++*offset;
    return number >= 0 && *offset == after_digits ? int_value(number)
                                                  : py_substring(field, start, *offset);
}

static PyValue find_field_value(PyValue key, FieldSource *source) {
    if (key.tag == PY_STRING && AS_STRING(key)->size > 0) {
        if (source->keywords.tag == PY_ABSENT)
            py_raise_with(&py_KeyError, key);
        return py_get_item(source->keywords, key);
    }
    if (key.tag == PY_INT && source->automatic_count > 0)
        py_value_error(
            "cannot switch from automatic field numbering to manual field specification");
    if (key.tag != PY_INT && source->has_numbered)
        py_value_error(
            "cannot switch from manual field specification to automatic field numbering");
    source->has_numbered = key.tag == PY_INT;
    long index = key.tag == PY_INT ? key.payload : source->automatic_count++;
    if (index >= source->values->length)
        py_fail(&py_IndexError, "Replacement index %d out of range for positional args tuple",
                index);
    return source->values->items[index];
}

static PyValue follow_field_path(PyValue value, PyString *field, long *offset) {
    for (long step; (step = py_take_one_of(field, offset, ".["));) {
        PyValue key = read_field_key(field, offset, step == '[' ? "]" : ".[!:");
        if (step == '.')
            value = py_get_attribute_named(value, AS_STRING(py_str(key)));
        else if (py_take_one_of(field, offset, "]"))
            value = py_get_item(value, key);
        else
            py_value_error("Missing ']' in format string");
    }
    return value;
}

static void write_field(PyText *text, PyString *field, FieldSource *source, long depth) {
    long offset = 0;
    PyValue value = find_field_value(read_field_key(field, &offset, ".[!:"), source);
    value = follow_field_path(value, field, &offset);
    if (py_take_one_of(field, &offset, "!")) {
        long conversion = py_take_one_of(field, &offset, "sra");
        if (!conversion)
            py_fail(&py_ValueError, "Unknown conversion specifier %c",
                    py_decode(field->bytes, &offset));
        value = conversion == 's'   ? py_str(value)
                : conversion == 'r' ? py_repr(value)
                                    : py_ascii(value);
    }
    if (offset == field->size && !is_instance(value)) {
        py_write_str(text, value);
        return;
    }
    if (!py_take_one_of(field, &offset, ":") && offset < field->size)
        py_value_error("expected ':' after conversion specifier");
    PyText specification;
    py_text_start(&specification);
    write_fields(&specification, AS_STRING(py_substring(field, offset, field->size)), source,
                 depth + 1);
    py_write_str(text, py_format(value, py_text_finish(&specification)));
}

static void write_fields(PyText *text, PyString *pattern, FieldSource *source, long depth) {
    for (long offset = 0; offset < pattern->size;) {
        long byte = pattern->bytes[offset++];
        if ((byte != '{' && byte != '}') ||
            py_take_one_of(pattern, &offset, byte == '{' ? "{" : "}")) {
            py_write_byte(text, byte);
            continue;
        }
        if (byte == '}' || offset == pattern->size)
            py_fail(&py_ValueError, "Single '%c' encountered in format string", byte);
        if (depth > 1)
            py_value_error("Max string recursion exceeded");
        long start = offset;
        for (long open = 1; open > 0; offset++) {
            if (offset == pattern->size)
                py_value_error("expected '}' before end of string");
            open += (pattern->bytes[offset] == '{') - (pattern->bytes[offset] == '}');
        }
        write_field(text, AS_STRING(py_substring(pattern, start, offset - 1)), source, depth);
    }
}

PyValue py_str_format_with(PyValue self, PyValue values, PyValue keywords) {
    FieldSource source = {AS_TUPLE(values), keywords, 0, 0};
    PyText text;
    py_text_start(&text);
    write_fields(&text, AS_STRING(self), &source, 0);
    return py_text_finish(&text);
}

PyValue py_str_format(PyValue self, PyValue values) {
    return py_str_format_with(self, values, ABSENT);
}
