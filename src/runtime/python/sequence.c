// What lists and tuples have in common: both are an array of values.
#include "runtime.h"

void py_move_much(void *to, const void *from, long size) {
    memmove(to, from, size);
}

OUT_OF_LINE void py_reverse_values(PyValue *values, long count) {
    for (long low = 0, high = count - 1; low < high; low++, high--) {
        PyValue value = values[low];
        values[low] = values[high];
        values[high] = value;
    }
}

OUT_OF_LINE PyValue py_as_sequence(PyValue iterable) {
    return is_sequence(iterable) ? iterable : py_list(iterable);
}

PyValue py_sequence_like(PyValue model, long length) {
    return model.tag == PY_LIST ? list_value(py_list_new(length))
                                : object_value(py_tuple_new(length));
}

PyValue py_sequence_concat(PyValue left, PyValue right) {
    if (left.tag == PY_LIST)
        return list_value(py_list_concat(AS_LIST(left), AS_LIST(right)));
    PyTuple *first = AS_TUPLE(left), *second = AS_TUPLE(right);
    PyTuple *result = py_tuple_new(first->length + second->length);
    py_copy_values(result->items, first->items, first->length);
    py_copy_values(result->items + first->length, second->items, second->length);
    return object_value(result);
}

// Copies what is already there, so the filled part doubles each time.
PyValue py_sequence_repeat(PyValue sequence, long times) {
    long length, filled = length_of(sequence);
    if (__builtin_mul_overflow(filled, times, &length) || length > INT_MAX)
        py_raise_memory();
    PyValue result = py_sequence_like(sequence, length), *items = items_of(result);
    if (filled == 1) {
        PyValue only = *items_of(sequence);
        filled = length < 64 ? length : 64;
        for (PyValue *item = items, *end = items + filled; item < end; item++)
            *item = only;
    } else if (length > 0) {
        py_copy_values(items, items_of(sequence), filled);
    }
    for (; filled < length; filled *= 2)
        py_copy_values(items + filled, items, filled < length - filled ? filled : length - filled);
    return result;
}

long py_sequence_find(PyValue sequence, PyValue item, long start, long stop) {
    for (long i = start;; i++) {
        PyValue *items = items_of(sequence);
        PyValue *at = items + i,
                *end = items + (stop < length_of(sequence) ? stop : length_of(sequence));
        // Skips what is plainly different. Anything else may run code that changes the list.
        if (item.tag == PY_INT) {
            while (at < end && at->tag == PY_INT && at->payload != item.payload)
                at++;
        } else if (item.tag == PY_STRING && AS_STRING(item)->size < PY_LONG_STRING) {
            unsigned long first_word = WORD_AT(AS_STRING(item)->bytes);
            while (at < end && at->tag == PY_STRING && WORD_AT(AS_STRING(*at)->bytes) != first_word)
                at++;
        }
        if (at >= end)
            return -1;
        i = at - items;
        if (py_same_or_equal(*at, item))
            return i;
    }
}

PyValue py_sequence_index(PyValue *arguments) {
    PyValue self = arguments[0], item = arguments[1];
    long position;
    if (self.tag == PY_RANGE && (item.tag & PY_INTEGRAL)) {
        position = py_range_position(AS_RANGE(self), item.payload);
    } else {
        PyValue sequence = py_as_sequence(self);
        long length = length_of(sequence), start = py_clamp_bound(arguments[2], 0, length);
        position =
            py_sequence_find(sequence, item, start, py_clamp_bound(arguments[3], length, length));
    }
    if (position < 0 && self.tag == PY_OBJECT)
        py_value_error("tuple.index(x): x not in tuple");
    if (position < 0)
        py_fail(&py_ValueError, "%S is not in %s", py_repr_string(item), py_type_name(self));
    return int_value(position);
}

PyValue py_sequence_count(PyValue self, PyValue item) {
    if (self.tag == PY_RANGE)
        return int_value(py_contains(self, item));
    long count = 0;
    for (long i = -1; (i = py_sequence_find(self, item, i + 1, LONG_MAX)) >= 0;)
        count++;
    return int_value(count);
}
