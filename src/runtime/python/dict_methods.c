// The class `dict`: what it does with whole dicts, on top of the table in dict.c.
#include "runtime.h"

static void write_dict(PyText *text, PyValue self) {
    if (!py_enter_repr(self)) {
        py_write_literal(text, "{...}");
        return;
    }
    py_write_byte(text, '{');
    for (long i = 0, written = 0; i < AS_DICT(self)->used; i++) {
        PyEntry entry = AS_DICT(self)->entries[i];
        if (entry.key.tag == PY_ABSENT)
            continue;
        if (written++ > 0)
            py_write_literal(text, ", ");
        py_write_repr(text, entry.key);
        py_write_literal(text, ": ");
        py_write_repr(text, entry.value);
    }
    py_write_byte(text, '}');
    py_leave();
}

static long are_dicts_equal(PyDict *left, PyDict *right) {
    long are_equal = left->length == right->length;
    py_enter(NONE, "in comparison");
    for (long i = 0; are_equal && i < left->used; i++) {
        PyEntry entry = left->entries[i];
        if (entry.key.tag == PY_ABSENT)
            continue;
        PyEntry *other = py_dict_find(right, entry.key);
        are_equal = other && py_same_or_equal(entry.value, other->value);
    }
    py_leave();
    return are_equal;
}

static PyValue compare_dicts(PyValue self, PyValue other, long comparison) {
    if (!has_layout(other, PY_LAYOUT_DICT) ||
        (comparison != PY_EQUAL && comparison != PY_NOT_EQUAL))
        return ABSENT;
    return bool_value(are_dicts_equal(AS_DICT(self), AS_DICT(other)) == (comparison == PY_EQUAL));
}

static PyValue merge_dicts(PyValue left, PyValue right, long operation) {
    if (operation == PY_BIT_OR && has_layout(left, PY_LAYOUT_DICT) &&
        has_layout(right, PY_LAYOUT_DICT))
        left = py_dict(left);
    else if (operation != PY_BIT_OR + PY_IN_PLACE)
        return ABSENT;
    py_dict_update(left, right);
    return left;
}

static long dict_length(PyValue self) {
    return AS_DICT(self)->length;
}

static const PyOperations dict_operations = {
    .write_repr = write_dict,
    .compare = compare_dicts,
    .binary = merge_dicts,
    .hash = py_unhashable,
    .length = dict_length,
    .contains = py_dict_contains,
    .get_item = py_dict_get_item,
    .set_item = py_dict_set_item,
    .iterate = py_dict_iterate,
    .reverse = py_dict_reverse,
};

BUILTIN_FUNCTION(dict_constructor, "dict", py_dict, 1, 0, NULL);
PyClass py_dict_class =
    BUILTIN_CLASS("dict", .layout = PY_LAYOUT_DICT, .operations = &dict_operations,
                  .constructor = &dict_constructor);

static void store_pairs(PyDict *dict, PyValue pairs) {
    long number = 0;
    FOR_EACH(pair, pairs) {
        if (!is_sequence(pair) && (pair = py_try_iter(pair)).tag == PY_ABSENT)
            py_fail(&py_TypeError,
                    "cannot convert dictionary update sequence element #%d to a sequence", number);
        pair = py_as_sequence(pair);
        if (length_of(pair) != 2)
            py_fail(&py_ValueError,
                    "dictionary update sequence element #%d has length %d; 2 is required", number,
                    length_of(pair));
        py_dict_store(dict, items_of(pair)[0], items_of(pair)[1]);
        number++;
    }
}

PyValue py_dict_update(PyValue self, PyValue source) {
    if (has_layout(source, PY_LAYOUT_DICT)) {
        for (long i = 0; i < AS_DICT(source)->used; i++) {
            PyEntry *entry = AS_DICT(source)->entries + i;
            if (entry->key.tag != PY_ABSENT)
                py_dict_store(AS_DICT(self), entry->key, entry->value);
        }
    } else if (source.tag != PY_ABSENT) {
        store_pairs(AS_DICT(self), source);
    }
    return NONE;
}

PyValue py_dict(PyValue source) {
    PyValue dict = object_value(py_dict_new());
    py_dict_update(dict, source);
    return dict;
}

PyValue py_dict_copy(PyValue self) {
    return py_dict(self);
}

PyValue py_dict_fromkeys(PyValue keys, PyValue value) {
    PyDict *dict = py_dict_new();
    FOR_EACH(key, keys)
        py_dict_store(dict, key, is_given(value) ? value : NONE);
    return object_value(dict);
}

PyValue py_dict_setdefault(PyValue self, PyValue key, PyValue fallback) {
    PyEntry *entry = py_dict_entry(AS_DICT(self), key, 1);
    if (entry->value.tag == PY_ABSENT)
        entry->value = is_given(fallback) ? fallback : NONE;
    return entry->value;
}
