// `len`, `in`, and getting, setting and deleting one item of any container.
#include "runtime.h"

OUT_OF_LINE long py_try_index(PyValue value, long *index) {
    if (!(value.tag & PY_INTEGRAL))
        value = py_call_unary(SPECIAL_INDEX, value);
    *index = value.payload;
    return (value.tag & PY_INTEGRAL) != 0;
}

OUT_OF_LINE static long index_of_object(PyValue value) {
    long index;
    if (!py_try_index(value, &index))
        py_type_error("'%s' object cannot be interpreted as an integer", value);
    return index;
}

long py_index(PyValue value) {
    return value.tag & PY_INTEGRAL ? value.payload : index_of_object(value);
}

OUT_OF_LINE static long length_of_instance(PyValue container) {
    PyValue length = py_call_unary(SPECIAL_LEN, container);
    if (length.tag == PY_ABSENT)
        py_type_error("object of type '%s' has no len()", container);
    long count = py_index(length);
    if (count < 0)
        py_value_error("__len__() should return >= 0");
    return count;
}

OUT_OF_LINE long py_length(PyValue container) {
    if (container.tag == PY_LIST)
        return AS_LIST(container)->length;
    if (container.tag == PY_STRING)
        return AS_STRING(container)->length;
    if (container.tag == PY_RANGE)
        return AS_RANGE(container)->length;
    if (operations_of(container)->length)
        return operations_of(container)->length(container);
    return length_of_instance(container);
}

PyValue py_len(PyValue value) {
    return int_value(py_length(value));
}

OUT_OF_LINE static long contains_otherwise(PyValue container, PyValue item) {
    if (container.tag == PY_RANGE && (item.tag & PY_INTEGRAL))
        return py_range_position(AS_RANGE(container), item.payload) >= 0;
    PyValue answer = py_call_special(SPECIAL_CONTAINS, container, item);
    if (answer.tag != PY_ABSENT)
        return py_truth(answer);
    PyValue iterator = py_try_iter(container);
    if (iterator.tag == PY_ABSENT)
        py_type_error("argument of type '%s' is not iterable", container);
    for (PyValue member; (member = py_advance(iterator)).tag != PY_ABSENT;)
        if (py_same_or_equal(member, item))
            return 1;
    return 0;
}

OUT_OF_LINE long py_contains(PyValue container, PyValue item) {
    if (container.tag == PY_OBJECT && AS_OBJECT(container)->type->operations->contains)
        return AS_OBJECT(container)->type->operations->contains(container, item);
    if (container.tag == PY_LIST)
        return py_sequence_find(container, item, 0, LONG_MAX) >= 0;
    if (container.tag != PY_STRING)
        return contains_otherwise(container, item);
    PyString *part =
        py_expect_string(item, "'in <string>' requires string as left operand, not %s");
    return py_search(AS_STRING(container), part, 0, AS_STRING(container)->size) >= 0;
}

INLINE long from_start(long index, long length) {
    return index < 0 ? index + length : index;
}

// `what` starts the message for one that is out of range.
OUT_OF_LINE static long position_in(PyValue sequence, PyValue key, const char *what) {
    long index;
    if (!py_try_index(key, &index)) {
        if (sequence.tag == PY_STRING)
            py_type_error("string indices must be integers, not '%s'", key);
        py_fail(&py_TypeError, "%s indices must be integers or slices, not %s",
                py_type_name(sequence), py_type_name(key));
    }
    long length = py_length(sequence);
    index = from_start(index, length);
    if (index < 0 || index >= length)
        py_fail(&py_IndexError, "%s index out of range", what);
    return index;
}

OUT_OF_LINE static PyValue get_item_otherwise(PyValue container, PyValue key) {
    if (is_sequence(container)) {
        long index = position_in(container, key, py_type_name(container));
        return items_of(container)[index];
    }
    if (container.tag == PY_STRING)
        return py_string_item(AS_STRING(container), position_in(container, key, "string"));
    if (container.tag == PY_RANGE) {
        unsigned long index = position_in(container, key, "range object");
        return int_value(AS_RANGE(container)->start + index * AS_RANGE(container)->step);
    }
    PyValue item = py_call_special(SPECIAL_GETITEM, container, key);
    if (item.tag == PY_ABSENT && has_layout(container, PY_LAYOUT_CLASS))
        py_fail(&py_TypeError, "type '%s' is not subscriptable", AS_CLASS(container)->name);
    if (item.tag == PY_ABSENT)
        py_type_error("'%s' object is not subscriptable", container);
    return item;
}

OUT_OF_LINE PyValue py_get_item(PyValue container, PyValue key) {
    if (container.tag == PY_OBJECT && AS_OBJECT(container)->type->operations->get_item)
        return AS_OBJECT(container)->type->operations->get_item(container, key);
    if (key.tag != PY_INT)
        return get_item_otherwise(container, key);
    if (container.tag == PY_STRING) {
        unsigned long index = from_start(key.payload, AS_STRING(container)->length);
        if (index < (unsigned long)AS_STRING(container)->length)
            return py_string_item(AS_STRING(container), index);
    } else if (is_sequence(container)) {
        unsigned long index = from_start(key.payload, length_of(container));
        if (index < (unsigned long)length_of(container))
            return items_of(container)[index];
    }
    return get_item_otherwise(container, key);
}

OUT_OF_LINE static void set_item_otherwise(PyValue container, PyValue key, PyValue value) {
    if (container.tag == PY_LIST) {
        long index = position_in(container, key, "list assignment");
        AS_LIST(container)->items[index] = value;
        return;
    }
    PyValue arguments[] = {container, key, value};
    const PyOperations *operations = operations_of(container);
    if (!operations->call_special ||
        operations->call_special(SPECIAL_SETITEM, arguments, 3).tag == PY_ABSENT)
        py_type_error("'%s' object does not support item assignment", container);
}

OUT_OF_LINE void py_set_item(PyValue container, PyValue key, PyValue value) {
    if (container.tag == PY_OBJECT && AS_OBJECT(container)->type->operations->set_item)
        AS_OBJECT(container)->type->operations->set_item(container, key, value);
    else
        set_item_otherwise(container, key, value);
}

void py_delete_item(PyValue container, PyValue key) {
    if (container.tag == PY_LIST)
        py_list_splice(AS_LIST(container), position_in(container, key, "list assignment"), 1, 0);
    else if (operations_of(container)->set_item)
        operations_of(container)->set_item(container, key, ABSENT);
    else if (py_call_special(SPECIAL_DELITEM, container, key).tag == PY_ABSENT)
        py_type_error("'%s' object doesn't support item deletion", container);
}
