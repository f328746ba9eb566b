// `str` and `repr`: the text of any value.
#include "runtime.h"

static const char repr_activity[] = "while getting the repr of an object";

OUT_OF_LINE static void write_escape(PyText *text, long code) {
    py_write_literal(text, code < 0x100 ? "\\x" : code < 0x10000 ? "\\u" : "\\U");
    py_write_digits(text, code, 16, code < 0x100 ? 2 : code < 0x10000 ? 4 : 8);
}

OUT_OF_LINE static void write_quoted(PyText *text, PyString *string) {
    long quote = '\'';
    if (memchr(string->bytes, '\'', string->size) && !memchr(string->bytes, '"', string->size))
        quote = '"';
    py_write_byte(text, quote);
    for (long offset = 0; offset < string->size;) {
        long code = py_decode(string->bytes, &offset);
        if (code == quote || code == '\\')
            py_write_format(text, "\\%c", code);
        else if (code == '\n' || code == '\r' || code == '\t')
            py_write_literal(text, code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t");
        else if (py_is_printable(code))
            py_write_character(text, code);
        else
            write_escape(text, code);
    }
    py_write_byte(text, quote);
}

OUT_OF_LINE long py_enter_repr(PyValue container) {
    for (long depth = py_depth; depth > 0; depth--)
        if (py_lines[depth] == -container.payload)
            return 0;
    py_enter(container, repr_activity);
    return 1;
}

void py_write_sequence(PyText *text, PyValue sequence, const char *brackets) {
    py_write_byte(text, brackets[0]);
    if (py_enter_repr(sequence)) {
        for (long i = 0; i < length_of(sequence); i++) {
            if (i > 0)
                py_write(text, ", ", 2);
            py_write_repr(text, items_of(sequence)[i]);
        }
        if (sequence.tag != PY_LIST && length_of(sequence) == 1)
            py_write_byte(text, ',');
        py_leave();
    } else {
        py_write_literal(text, "...");
    }
    py_write_byte(text, brackets[1]);
}

void py_write_default_repr(PyText *text, PyValue value) {
    PyClass *type = AS_OBJECT(value)->type;
    if (type->layout != PY_LAYOUT_EXCEPTION) {
        py_write_format(text, "<%s%s object at 0x%x>", type->special_methods ? "__main__." : "",
                        type->name, value.payload);
        return;
    }
    PyTuple *arguments = AS_TUPLE(AS_INSTANCE(value)->slots[PY_EXCEPTION_ARGUMENTS]);
    py_write_literal(text, type->name);
    py_enter(value, repr_activity);
    if (arguments->length == 1)
        py_write_format(text, "(%S)", py_repr_string(arguments->items[0]));
    else
        py_write_repr(text, object_value(arguments));
    py_leave();
}

// Writes what `__str__` or `__repr__` returns, if the value has it.
static long write_by_method(PyText *text, PyValue value, long method) {
    PyValue result = py_call_unary(method, value);
    if (result.tag == PY_ABSENT)
        return 0;
    const char *complaint = method == SPECIAL_STR ? "__str__ returned non-string (type %s)"
                                                  : "__repr__ returned non-string (type %s)";
    py_write_string(text, py_expect_string(result, complaint));
    return 1;
}

OUT_OF_LINE void py_write_repr(PyText *text, PyValue value) {
    switch (value.tag) {
    case PY_NONE: py_write_literal(text, "None"); break;
    case PY_BOOL: py_write_literal(text, value.payload ? "True" : "False"); break;
    case PY_INT: py_write_integer(text, value.payload); break;
    case PY_FLOAT: py_write_float(text, as_float(value)); break;
    case PY_STRING: write_quoted(text, AS_STRING(value)); break;
    case PY_LIST: py_write_sequence(text, value, "[]"); break;
    case PY_RANGE: {
        PyRange *range = AS_RANGE(value);
        py_write_format(text, range->step == 1 ? "range(%d, %d)" : "range(%d, %d, %d)",
                        range->start, range->stop, range->step);
        break;
    }
    default:
        if (operations_of(value)->write_repr)
            operations_of(value)->write_repr(text, value);
        else if (!write_by_method(text, value, SPECIAL_REPR))
            py_write_default_repr(text, value);
    }
}

OUT_OF_LINE void py_write_str(PyText *text, PyValue value) {
    if (value.tag == PY_STRING)
        py_write_string(text, AS_STRING(value));
    else if (value.tag == PY_INT)
        py_write_integer(text, value.payload);
    else if (write_by_method(text, value, SPECIAL_STR))
        return;
    else if (has_layout(value, PY_LAYOUT_EXCEPTION))
        py_write_exception(text, value);
    else
        py_write_repr(text, value);
}

PyValue py_repr(PyValue value) {
    PyText text;
    py_text_start(&text);
    py_write_repr(&text, value);
    return py_text_finish(&text);
}

OUT_OF_LINE PyString *py_repr_string(PyValue value) {
    return AS_STRING(py_repr(value));
}

OUT_OF_LINE PyValue py_str(PyValue value) {
    if (value.tag == PY_INT)
        return string_value(py_int_to_string(value.payload));
    return value.tag == PY_STRING ? value
                                  : string_value(py_string_build(&value, value.tag != PY_ABSENT));
}

OUT_OF_LINE PyString *py_string_build(const PyValue *parts, long count) {
    PyText text;
    py_text_start(&text);
    for (const PyValue *part = parts, *end = parts + count; part < end; part++) {
        if (part->tag == PY_STRING)
            py_write_string(&text, AS_STRING(*part));
        else
            py_write_str(&text, *part);
    }
    return AS_STRING(py_text_finish(&text));
}

PyValue py_ascii(PyValue value) {
    PyString *string = py_repr_string(value);
    PyText text;
    py_text_start(&text);
    for (long offset = 0; offset < string->size;) {
        long code = py_decode(string->bytes, &offset);
        if (code < 0x80)
            py_write_byte(&text, code);
        else
            write_escape(&text, code);
    }
    return py_text_finish(&text);
}
