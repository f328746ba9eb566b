// Lists: an array with room to spare, replaced by a larger one when it fills.
#include "runtime.h"

OUT_OF_LINE PyList *py_list_new(long length) {
    if (length > INT_MAX)
        py_raise_memory();
    return py_list_of_length(length);
}

OUT_OF_LINE PyList *py_list_concat(PyList *left, PyList *right) {
    long before = left->length, after = right->length;
    PyList *list = py_list_of_length(before + after);
    py_copy_values(list->items, left->items, before);
    py_copy_values(list->items + before, right->items, after);
    return list;
}

OUT_OF_LINE static void reserve_items(PyList *list, long needed) {
    long capacity = list->length < 1024 ? 2 * list->length + 4 : list->length + list->length / 2;
    if (capacity < needed)
        capacity = needed;
    list->items = py_values_enlarge(list->items, list->length, capacity);
    list->capacity = capacity;
}

// Most lists stay short, and their next array is a small cell.
OUT_OF_LINE void py_list_grow(PyList *list) {
    long length = list->length, capacity = 2 * length + 4;
    if (capacity > PY_SMALL_CELL / 16) {
        reserve_items(list, length + 1);
        return;
    }
    PyValue *items = py_allocate(PY_HOLDS_VALUES, capacity * sizeof *items);
    py_copy_values(items, list->items, length);
    list->items = items;
    list->capacity = capacity;
}

OUT_OF_LINE void py_list_splice(PyList *list, long start, long removed, long added) {
    long length = list->length - removed + added, following = list->length - start - removed;
    if (length > list->capacity)
        reserve_items(list, length);
    PyValue *items = list->items;
    if (start == 0 && added == 0 && following > 0) {
        // The array simply starts later, so a queue's `pop(0)` takes constant time.
        for (long i = 0; i < removed; i++)
            items[i] = ABSENT;
        list->items += removed;
        list->capacity -= removed;
    } else {
        if (following > 0 && added != removed)
            memmove(items + start + added, items + start + removed, following * sizeof *items);
        for (long i = length; i < list->length; i++)
            items[i] = ABSENT;
    }
    list->length = length;
}

OUT_OF_LINE PyValue py_list(PyValue iterable) {
    if (is_sequence(iterable)) {
        PyList *list = py_list_new(length_of(iterable));
        py_copy_values(list->items, items_of(iterable), list->length);
        return list_value(list);
    }
    // Room for all the items, if it is plain how many there are.
    long is_sized = iterable.tag == PY_STRING || operations_of(iterable)->length;
    PyValue list = list_value(py_list_new(is_sized ? py_length(iterable) : 0));
    AS_LIST(list)->length = 0;
    if (iterable.tag != PY_ABSENT)
        py_list_extend(list, iterable);
    return list;
}

PyValue py_list_copy(PyValue self) {
    return py_list(self);
}

PyValue py_list_append(PyValue self, PyValue item) {
    py_append(AS_LIST(self), item);
    return NONE;
}

OUT_OF_LINE PyValue py_list_extend(PyValue self, PyValue iterable) {
    PyList *list = AS_LIST(self);
    long start = list->length;
    if (is_sequence(iterable)) {
        long count = length_of(iterable);
        py_list_splice(list, start, 0, count);
        py_copy_values(list->items + start, items_of(iterable), count);
    } else if (iterable.tag == PY_RANGE) {
        PyRange *range = AS_RANGE(iterable);
        if (range->length > INT_MAX)
            py_raise_memory();
        py_list_splice(list, start, 0, range->length);
        unsigned long number = range->start, step = range->step;
        for (PyValue *item = list->items + start, *end = item + range->length; item < end;
             item++, number += step)
            *item = int_value(number);
    } else if (iterable.tag == PY_STRING && is_ascii(AS_STRING(iterable))) {
        const char *code = AS_STRING(iterable)->bytes;
        py_list_splice(list, start, 0, AS_STRING(iterable)->size);
        for (PyValue *item = list->items + start, *end = list->items + list->length; item < end;)
            *item++ = string_value(&py_characters[(long)*code++]);
    } else {
        FOR_EACH(item, iterable)
            py_append(list, item);
    }
    return NONE;
}

PyValue py_list_insert(PyValue self, PyValue index, PyValue item) {
    PyValue bound = int_value(py_index(index));
    long position = py_clamp_bound(bound, 0, AS_LIST(self)->length);
    py_list_splice(AS_LIST(self), position, 0, 1);
    AS_LIST(self)->items[position] = item;
    return NONE;
}

PyValue py_list_pop(PyValue self, PyValue index) {
    PyList *list = AS_LIST(self);
    long position = index_or(index, -1);
    if (position < 0)
        position += list->length;
    if (position < 0 || position >= list->length)
        py_raise_message(&py_IndexError,
                         list->length == 0 ? "pop from empty list" : "pop index out of range");
    PyValue item = list->items[position];
    if (position == list->length - 1)
        list->items[--list->length] = ABSENT;
    else
        py_list_splice(list, position, 1, 0);
    return item;
}

PyValue py_list_remove(PyValue self, PyValue item) {
    long position = py_sequence_find(self, item, 0, LONG_MAX);
    if (position < 0)
        py_value_error("list.remove(x): x not in list");
    if (position < AS_LIST(self)->length)
        py_list_splice(AS_LIST(self), position, 1, 0);
    return NONE;
}

PyValue py_list_clear(PyValue self) {
    PyList *list = AS_LIST(self);
    list->length = list->capacity = 0;
    list->items = NULL;
    return NONE;
}

PyValue py_list_reverse(PyValue self) {
    py_reverse_values(AS_LIST(self)->items, AS_LIST(self)->length);
    return NONE;
}
