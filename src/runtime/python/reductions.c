// The built-ins that reduce an iterable to one value: `sum`, `min`, `max`, `any` and `all`.
#include "runtime.h"

PyValue py_sum(PyValue iterable, PyValue start) {
    PyValue total = start.tag == PY_ABSENT ? int_value(0) : start;
    if (total.tag == PY_STRING)
        py_raise_message(&py_TypeError, "sum() can't sum strings [use ''.join(seq) instead]");
    if (is_sequence(iterable)) {
        for (long i = 0; i < length_of(iterable); i++) {
            // Adding numbers runs no other code, so the items stay where they are meanwhile.
            PyValue *items = items_of(iterable), *item = items + i,
                    *last = items + length_of(iterable) - 1;
            if (total.tag == PY_INT)
                for (; item < last && item->tag == PY_INT; item++)
                    total.payload = py_checked_add(total.payload, item->payload);
            else if (total.tag == PY_FLOAT)
                for (; item < last && item->tag == PY_FLOAT; item++)
                    total = float_value(as_float(total) + as_float(*item));
            i = item - items;
            total = (total.tag | item->tag) == PY_FLOAT
                        ? float_value(as_float(total) + as_float(*item))
                        : py_add(total, *item);
        }
        return total;
    }
    FOR_EACH(item, iterable)
        total = (total.tag | item.tag) == PY_INT
                    ? int_value(py_checked_add(total.payload, item.payload))
                    : py_add(total, item);
    return total;
}

// The best of a sequence that holds only ints or only floats; PY_ABSENT for any other.
static PyValue find_extreme_number(PyValue sequence, long is_maximum) {
    PyValue *item = items_of(sequence), *end = item + length_of(sequence);
    PyValue best = item < end ? *item : ABSENT;
    if (best.tag == PY_INT) {
        // Complementing turns the order round.
        long flip = is_maximum - 1, highest = best.payload ^ flip;
        for (; item < end && item->tag == PY_INT; item++)
            if ((item->payload ^ flip) > highest)
                highest = item->payload ^ flip;
        best.payload = highest ^ flip;
    } else if (best.tag == PY_FLOAT) {
        for (; item < end && item->tag == PY_FLOAT; item++)
            if (is_maximum ? as_float(*item) > as_float(best) : as_float(*item) < as_float(best))
                best = *item;
    }
    return item == end ? best : ABSENT;
}

// The arguments are those of `min` and `max`. Of equal items, the first wins.
static PyValue find_extreme(const PyValue *arguments, long is_maximum) {
    PyValue values = arguments[0], key = arguments[1], fallback = arguments[2];
    const char *name = is_maximum ? "max" : "min";
    if (AS_TUPLE(values)->length == 0)
        py_fail(&py_TypeError, "%s expected at least 1 argument, got 0", name);
    if (AS_TUPLE(values)->length == 1)
        values = AS_TUPLE(values)->items[0];
    else if (fallback.tag != PY_ABSENT)
        py_fail(&py_TypeError,
                "Cannot specify a default for %s() with multiple positional arguments", name);

    PyValue best =
        is_sequence(values) && !is_given(key) ? find_extreme_number(values, is_maximum) : ABSENT;
    if (best.tag != PY_ABSENT)
        return best;
    best = fallback;
    PyValue best_rank = ABSENT, iterator = is_sequence(values) ? ABSENT : py_iter(values);
    for (long i = 0;; i++) {
        PyValue item = iterator.tag != PY_ABSENT ? py_advance(iterator)
                       : i < length_of(values)   ? items_of(values)[i]
                                                 : ABSENT;
        if (item.tag == PY_ABSENT)
            break;
        PyValue rank = is_given(key) ? py_call_one(key, item) : item;
        long is_better;
        if (rank.tag == PY_INT && best_rank.tag == PY_INT)
            is_better =
                is_maximum ? rank.payload > best_rank.payload : rank.payload < best_rank.payload;
        else
            is_better =
                i == 0 || (is_maximum ? py_greater(rank, best_rank) : py_less(rank, best_rank));
        if (is_better) {
            best = item;
            best_rank = rank;
        }
    }
    if (best.tag == PY_ABSENT)
        py_fail(&py_ValueError, "%s() arg is an empty sequence", name);
    return best;
}

PyValue py_min(PyValue values, PyValue key, PyValue fallback) {
    PyValue arguments[] = {values, key, fallback};
    return find_extreme(arguments, 0);
}

PyValue py_max(PyValue values, PyValue key, PyValue fallback) {
    PyValue arguments[] = {values, key, fallback};
    return find_extreme(arguments, 1);
}

PyValue py_min_of_two(PyValue left, PyValue right) {
    return py_less(right, left) ? right : left;
}

PyValue py_max_of_two(PyValue left, PyValue right) {
    return py_greater(right, left) ? right : left;
}

static long has_item_with_truth(PyValue iterable, long truth) {
    FOR_EACH(item, iterable)
        if (py_truth(item) == truth)
            return 1;
    return 0;
}

PyValue py_any(PyValue iterable) {
    return bool_value(has_item_with_truth(iterable, 1));
}

PyValue py_all(PyValue iterable) {
    return bool_value(!has_item_with_truth(iterable, 0));
}
