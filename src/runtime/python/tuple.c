// Tuples, whose items follow their header, and unpacking.
#include "runtime.h"

static void write_tuple(PyText *text, PyValue self) {
    py_write_sequence(text, self, "()");
}

static long tuple_length(PyValue self) {
    return AS_TUPLE(self)->length;
}

static long tuple_contains(PyValue self, PyValue item) {
    return py_sequence_find(self, item, 0, LONG_MAX) >= 0;
}

static const PyOperations tuple_operations = {
    .write_repr = write_tuple,
    .hash = py_hash_tuple,
    .length = tuple_length,
    .contains = tuple_contains,
};

BUILTIN_FUNCTION(tuple_constructor, "tuple", py_tuple, 1, 0, NULL);
PyClass py_tuple_class =
    BUILTIN_CLASS("tuple", .layout = PY_LAYOUT_TUPLE, .operations = &tuple_operations,
                  .constructor = &tuple_constructor);

OUT_OF_LINE PyTuple *py_tuple_new(long length) {
    PyTuple *tuple = py_allocate(PY_HOLDS_VALUES, sizeof *tuple + length * sizeof(PyValue));
    tuple->type = &py_tuple_class;
    tuple->length = length;
    return tuple;
}

OUT_OF_LINE PyValue py_tuple_of(const PyValue *items, long count) {
    PyTuple *tuple = py_tuple_new(count);
    py_copy_values(tuple->items, items, count);
    return object_value(tuple);
}

PyValue py_pair(PyValue first, PyValue second) {
    PyTuple *pair = py_tuple_new(2);
    pair->items[0] = first;
    pair->items[1] = second;
    return object_value(pair);
}

PyValue py_tuple(PyValue iterable) {
    if (has_layout(iterable, PY_LAYOUT_TUPLE))
        return iterable;
    PyValue list = py_as_sequence(iterable);
    return py_tuple_of(items_of(list), length_of(list));
}

// Takes no more than `limit` items: the iterable may be endless.
static PyList *take_for_unpacking(PyValue iterable, long limit) {
    PyValue iterator = py_try_iter(iterable);
    if (iterator.tag == PY_ABSENT)
        py_type_error("cannot unpack non-iterable %s object", iterable);
    PyList *list = py_list_new(0);
    for (PyValue item; list->length < limit && (item = py_advance(iterator)).tag != PY_ABSENT;)
        py_append(list, item);
    return list;
}

OUT_OF_LINE static const PyValue *unpack_any(PyValue iterable, long count) {
    if (!is_sequence(iterable))
        iterable = list_value(take_for_unpacking(iterable, count + 1));
    if (length_of(iterable) > count)
        py_fail(&py_ValueError, "too many values to unpack (expected %d)", count);
    if (length_of(iterable) < count)
        py_fail(&py_ValueError, "not enough values to unpack (expected %d, got %d)", count,
                length_of(iterable));
    return items_of(iterable);
}

const PyValue *py_unpack(PyValue iterable, long count) {
    if (iterable.tag == PY_OBJECT && AS_OBJECT(iterable)->type == &py_tuple_class &&
        AS_TUPLE(iterable)->length == count)
        return AS_TUPLE(iterable)->items;
    return unpack_any(iterable, count);
}

const PyValue *py_unpack_starred(PyValue iterable, long before, long after) {
    PyList *list = take_for_unpacking(iterable, LONG_MAX);
    if (list->length < before + after)
        py_fail(&py_ValueError, "not enough values to unpack (expected at least %d, got %d)",
                before + after, list->length);
    PyValue *values = py_values_new(before + 1 + after);
    py_copy_values(values, list->items, before);
    py_copy_values(values + before + 1, list->items + list->length - after, after);
    py_list_splice(list, list->length - after, after, 0);
    py_list_splice(list, 0, before, 0);
    values[before] = list_value(list);
    return values;
}
