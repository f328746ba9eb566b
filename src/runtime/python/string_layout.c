// Padding strings, and rewriting them character by character.
#include "runtime.h"

static PyValue pad_string(PyValue self, PyValue width, PyValue fill, long align) {
    PyFormat format = {.fill = ' ', .align = align, .width = py_index(width), .precision = -1};
    if (fill.tag != PY_ABSENT) {
        if (py_expect_string(fill, "The fill character must be a unicode character, not %s")
                ->length != 1)
            py_raise_message(&py_TypeError,
                             "The fill character must be exactly one character long");
        format.fill = py_ord(fill).payload;
    }
    PyText text;
    py_text_start(&text);
    // Unlike `^` in a format, `center` puts an odd space on the left when the width is odd.
    if (align == '^' && format.width > AS_STRING(self)->length &&
        (format.width & ~AS_STRING(self)->length & 1)) {
        py_write_character(&text, format.fill);
        format.width--;
    }
    py_format_text(&text, AS_STRING(self), &format);
    return py_text_finish(&text);
}

PyValue py_str_center(PyValue self, PyValue width, PyValue fill) {
    return pad_string(self, width, fill, '^');
}

PyValue py_str_ljust(PyValue self, PyValue width, PyValue fill) {
    return pad_string(self, width, fill, '<');
}

PyValue py_str_rjust(PyValue self, PyValue width, PyValue fill) {
    return pad_string(self, width, fill, '>');
}

PyValue py_str_zfill(PyValue self, PyValue width) {
    PyString *string = AS_STRING(self);
    long sign_size = string->bytes[0] == '-' || string->bytes[0] == '+', length = py_index(width);
    PyText text;
    py_text_start(&text);
    py_write(&text, string->bytes, sign_size);
    py_write_repeated(&text, '0', length > string->length ? length - string->length : 0);
    py_write(&text, string->bytes + sign_size, string->size - sign_size);
    return py_text_finish(&text);
}

PyValue py_str_expandtabs(PyValue self, PyValue tabsize) {
    long stop = index_or(tabsize, 8), column = 0;
    PyText text;
    py_text_start(&text);
    for (long offset = 0; offset < AS_STRING(self)->size;) {
        long code = py_decode(AS_STRING(self)->bytes, &offset);
        long count = code != '\t' ? 1 : stop > 0 ? stop - column % stop : 0;
        py_write_repeated(&text, code == '\t' ? ' ' : code, count);
        column = code == '\n' || code == '\r' ? 0 : column + count;
    }
    return py_text_finish(&text);
}

PyValue py_str_translate(PyValue self, PyValue table) {
    if (!has_layout(table, PY_LAYOUT_DICT))
        py_fail(&py_NotImplementedError, "translating with a '%s' is not supported: use a dict",
                py_type_name(table));
    PyText text;
    py_text_start(&text);
    for (long offset = 0; offset < AS_STRING(self)->size;) {
        PyValue code = int_value(py_decode(AS_STRING(self)->bytes, &offset));
        PyEntry *entry = py_dict_find(AS_DICT(table), code);
        PyValue replacement = entry ? entry->value : code;
        if (replacement.tag & PY_INTEGRAL)
            replacement = py_chr(replacement);
        if (is_given(replacement))
            py_write_string(&text,
                            py_expect_string(replacement,
                                             "character mapping must return integer, None or str"));
    }
    return py_text_finish(&text);
}

PyValue py_str_maketrans(PyValue source, PyValue target, PyValue removed) {
    PyDict *table = py_dict_new();
    if (target.tag == PY_ABSENT) {
        if (!has_layout(source, PY_LAYOUT_DICT))
            py_raise_message(&py_TypeError,
                             "if you give only one argument to maketrans it must be a dict");
        FOR_EACH(key, source)
            py_dict_store(table, key.tag == PY_STRING ? py_ord(key) : int_value(py_index(key)),
                          py_get_item(source, key));
        return object_value(table);
    }
    const char *complaint = "maketrans() argument must be str, not %s";
    if (py_expect_string(source, complaint)->length != py_expect_string(target, complaint)->length)
        py_value_error("the first two maketrans arguments must have equal length");
    for (long from = 0, to = 0; from < AS_STRING(source)->size;) {
        PyValue key = int_value(py_decode(AS_STRING(source)->bytes, &from));
        py_dict_store(table, key, int_value(py_decode(AS_STRING(target)->bytes, &to)));
    }
    for (long offset = 0;
         removed.tag != PY_ABSENT && offset < py_expect_string(removed, complaint)->size;)
        py_dict_store(table, int_value(py_decode(AS_STRING(removed)->bytes, &offset)), NONE);
    return object_value(table);
}
