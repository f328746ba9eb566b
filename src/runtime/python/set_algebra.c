// Unions, intersections, differences and subsets. The operators take two sets; the methods take any
// iterables.
#include "runtime.h"

static PyValue as_set(PyValue iterable) {
    return has_layout(iterable, PY_LAYOUT_SET) ? iterable : py_set(iterable);
}

// A new set of the iterable's items that are in `other`, or of those that are not.
OUT_OF_LINE static PyValue select_members(PyValue iterable, PyValue other, long is_in_other) {
    PyValue result = object_value(py_set_new());
    FOR_EACH(item, iterable)
        if (py_set_contains(other, item) == is_in_other)
            py_set_add(result, item);
    return result;
}

static PyValue intersect(PyValue set, PyValue other) {
    if (is_same(set, other))
        return py_set(set);
    if (has_layout(other, PY_LAYOUT_SET) && AS_SET(other)->length > AS_SET(set)->length)
        return select_members(set, other, 1);
    return select_members(other, set, 1);
}

static void remove_members(PyValue set, PyValue other) {
    if (is_same(set, other))
        py_set_clear(set);
    FOR_EACH(item, other)
        py_set_take(AS_SET(set), item);
}

// Copying and removing is quicker when there is little to remove.
static PyValue subtract_set(PyValue set, PyValue other) {
    if (has_layout(other, PY_LAYOUT_SET) && AS_SET(set)->length / 4 <= AS_SET(other)->length)
        return select_members(set, other, 0);
    PyValue result = py_set(set);
    remove_members(result, other);
    return result;
}

PyValue py_set_symmetric_difference_update(PyValue self, PyValue other) {
    if (is_same(self, other))
        return py_set_clear(self);
    FOR_EACH(item, as_set(other))
        if (!py_set_take(AS_SET(self), item))
            py_set_add(self, item);
    return NONE;
}

PyValue py_set_symmetric_difference(PyValue self, PyValue other) {
    PyValue result = py_set(other);
    py_set_symmetric_difference_update(result, self);
    return result;
}

// `pop` goes on from where it was.
static void intersect_in_place(PyValue set, PyValue other) {
    PySet *common = AS_SET(intersect(set, other));
    common->finger = AS_SET(set)->finger;
    *AS_SET(set) = *common;
}

OUT_OF_LINE static PyValue combine_in_place(PyValue set, PyValue other, long operation) {
    if (operation == PY_BIT_OR)
        py_set_merge(set, other);
    else if (operation == PY_BIT_AND)
        intersect_in_place(set, other);
    else if (operation == PY_SUBTRACT)
        remove_members(set, other);
    else
        py_set_symmetric_difference_update(set, other);
    return set;
}

static PyValue combine_sets(PyValue set, PyValue other, long operation) {
    if (operation == PY_BIT_OR)
        return combine_in_place(py_set(set), other, operation);
    if (operation == PY_BIT_AND)
        return intersect(set, other);
    return operation == PY_SUBTRACT ? subtract_set(set, other)
                                    : py_set_symmetric_difference(set, other);
}

PyValue py_set_binary(PyValue left, PyValue right, long operation) {
    long basic = operation & ~PY_IN_PLACE;
    if (!has_layout(left, PY_LAYOUT_SET) || !has_layout(right, PY_LAYOUT_SET) ||
        (basic != PY_SUBTRACT && basic < PY_BIT_AND))
        return ABSENT;
    return basic == operation ? combine_sets(left, right, basic)
                              : combine_in_place(left, right, basic);
}

OUT_OF_LINE static PyValue update_with_each(PyValue set, PyValue others, long first,
                                            long operation) {
    for (long i = first; i < AS_TUPLE(others)->length; i++)
        combine_in_place(set, AS_TUPLE(others)->items[i], operation);
    return NONE;
}

OUT_OF_LINE static PyValue combine_with_each(PyValue set, PyValue others, long operation) {
    PyValue result = AS_TUPLE(others)->length == 0
                         ? py_set(set)
                         : combine_sets(set, AS_TUPLE(others)->items[0], operation);
    update_with_each(result, others, 1, operation);
    return result;
}

PyValue py_set_union(PyValue self, PyValue others) {
    return combine_with_each(self, others, PY_BIT_OR);
}

PyValue py_set_intersection(PyValue self, PyValue others) {
    return combine_with_each(self, others, PY_BIT_AND);
}

PyValue py_set_difference(PyValue self, PyValue others) {
    return combine_with_each(self, others, PY_SUBTRACT);
}

PyValue py_set_update(PyValue self, PyValue others) {
    return update_with_each(self, others, 0, PY_BIT_OR);
}

PyValue py_set_intersection_update(PyValue self, PyValue others) {
    return update_with_each(self, others, 0, PY_BIT_AND);
}

PyValue py_set_difference_update(PyValue self, PyValue others) {
    return update_with_each(self, others, 0, PY_SUBTRACT);
}

// Whether every item is in the container, or whether none is.
OUT_OF_LINE static long is_membership_always(PyValue iterable, PyValue container, long membership) {
    FOR_EACH(item, iterable)
        if (py_contains(container, item) != membership)
            return 0;
    return 1;
}

PyValue py_set_issubset(PyValue self, PyValue other) {
    return bool_value(is_membership_always(self, as_set(other), 1));
}

PyValue py_set_issuperset(PyValue self, PyValue other) {
    return bool_value(is_membership_always(other, self, 1));
}

PyValue py_set_isdisjoint(PyValue self, PyValue other) {
    return bool_value(is_membership_always(other, self, 0));
}

// Sets and the views of keys and items all compare by inclusion.
PyValue py_set_compare(PyValue left, PyValue right, long comparison) {
    if (operations_of(right)->compare != py_set_compare)
        return ABSENT;
    long order = py_length(left) - py_length(right), is_negated = comparison == PY_NOT_EQUAL;
    long holds =
        py_order_satisfies(order, is_negated ? PY_EQUAL : comparison) &&
        (order <= 0 ? is_membership_always(left, right, 1) : is_membership_always(right, left, 1));
    return bool_value(holds != is_negated);
}
