// Slices. Their bounds are never out of range: they are moved to the nearest end.
#include "runtime.h"

static long slice_index(PyValue bound) {
    long index = bound.payload;
    if (bound.tag != PY_INT && !py_try_index(bound, &index))
        py_raise_message(&py_TypeError,
                         "slice indices must be integers or None or have an __index__ method");
    return index;
}

INLINE long clamp_index(long index, long length, long lowest) {
    if (index < 0)
        return index + length < lowest ? lowest : index + length;
    return index > length + lowest ? length + lowest : index;
}

OUT_OF_LINE long py_clamp_bound(PyValue bound, long fallback, long length) {
    return is_given(bound) ? clamp_index(slice_index(bound), length, 0) : fallback;
}

OUT_OF_LINE PyList *py_list_between(PyList *list, long start, long stop) {
    start = clamp_index(start, list->length, 0);
    long length = clamp_index(stop, list->length, 0) - start;
    PyList *part = py_list_of_length(length > 0 ? length : 0);
    py_copy_values(part->items, list->items + start, length);
    return part;
}

OUT_OF_LINE PyString *py_string_between(PyString *string, long start, long stop) {
    start = clamp_index(start, string->length, 0);
    stop = clamp_index(stop, string->length, 0);
    long length = start < stop ? stop - start : 0;
    if (is_ascii(string))
        return AS_STRING(py_copy_to_string(string->bytes + start, length, length));
    long offset = py_byte_offset(string, start);
    return AS_STRING(py_string_copy(string->bytes + offset,
                                    py_byte_offset(string, start + length) - offset, length));
}

// Going backwards, the ends are the last item and -1. The length is read last, since an
// `__index__` method may change it.
static void resolve_slice(PySlice *slice, const PyValue *bounds, PyValue sequence) {
    long step = is_given(bounds[2]) ? slice_index(bounds[2]) : 1;
    if (step == 0)
        py_value_error("slice step cannot be zero");
    long start = is_given(bounds[0]) ? slice_index(bounds[0]) : step > 0 ? 0 : LONG_MAX;
    long stop = is_given(bounds[1]) ? slice_index(bounds[1]) : step > 0 ? LONG_MAX : LONG_MIN;
    long length = sequence.tag == PY_LIST ? AS_LIST(sequence)->length : py_length(sequence),
         lowest = step > 0 ? 0 : -1;
    slice->start = clamp_index(start, length, lowest);
    slice->stop = clamp_index(stop, length, lowest);
    slice->step = step;
    long distance = step > 0 ? slice->stop - slice->start : slice->start - slice->stop;
    slice->length = distance <= 0 ? 0
                    : step == 1   ? distance
                                  : (long)((distance - 1) / magnitude_of(step) + 1);
}

PY_RAISES static void reject_slice(PyValue container, long method, const char *complaint) {
    if (py_find_special(container, method).tag != PY_ABSENT)
        py_fail(&py_NotImplementedError, "slicing an instance of '%s' is not supported",
                py_type_name(container));
    py_type_error(has_layout(container, PY_LAYOUT_DICT) ? "unhashable type: 'slice'" : complaint,
                  container);
}

static long range_bound(PyRange *range, long index) {
    return py_checked_add(range->start, py_checked_multiply(index, range->step));
}

PyValue py_get_slice(PyValue sequence, const PyValue *bounds) {
    if (!(sequence.tag & (PY_STRING | PY_RANGE)) && !is_sequence(sequence))
        reject_slice(sequence, SPECIAL_GETITEM, "'%s' object is not subscriptable");
    PySlice slice;
    resolve_slice(&slice, bounds, sequence);
    if (sequence.tag == PY_STRING)
        return py_string_slice(AS_STRING(sequence), &slice);
    if (sequence.tag == PY_RANGE) {
        PyRange *range = AS_RANGE(sequence);
        return py_range_new(range_bound(range, slice.start), range_bound(range, slice.stop),
                            py_checked_multiply(range->step, slice.step));
    }
    PyValue result = py_sequence_like(sequence, slice.length);
    PyValue *to = items_of(result), *from = items_of(sequence) + slice.start;
    if (slice.step == 1)
        py_copy_values(to, from, slice.length);
    else
        for (long i = 0; i < slice.length; i++)
            to[i] = from[i * slice.step];
    return result;
}

void py_set_slice(PyValue sequence, const PyValue *bounds, PyValue values) {
    if (sequence.tag != PY_LIST)
        reject_slice(sequence, SPECIAL_SETITEM, "'%s' object does not support item assignment");
    if (!is_sequence(values) || is_same(values, sequence)) {
        values = py_try_iter(values);
        if (values.tag == PY_ABSENT)
            py_raise_message(&py_TypeError, "can only assign an iterable");
        values = py_list(values);
    }
    PySlice slice;
    resolve_slice(&slice, bounds, sequence);
    long count = length_of(values);
    if (slice.step == 1)
        py_list_splice(AS_LIST(sequence), slice.start, slice.length, count);
    else if (count != slice.length)
        py_fail(&py_ValueError,
                "attempt to assign sequence of size %d to extended slice of size %d", count,
                slice.length);
    PyValue *to = AS_LIST(sequence)->items + slice.start, *from = items_of(values);
    for (long i = 0; i < count; i++)
        to[i * slice.step] = from[i];
}

void py_delete_slice(PyValue sequence, const PyValue *bounds) {
    if (sequence.tag != PY_LIST)
        reject_slice(sequence, SPECIAL_DELITEM, "'%s' object does not support item deletion");
    PySlice slice;
    resolve_slice(&slice, bounds, sequence);
    if (slice.length == 0)
        return;
    // Gathers the kept items at the front of the stretch, then closes the gap after them.
    long last = slice.start + (slice.length - 1) * slice.step;
    long low = slice.step > 0 ? slice.start : last, high = slice.step > 0 ? last : slice.start;
    PyValue *items = AS_LIST(sequence)->items;
    long kept = low;
    for (long i = low; i < high; i++)
        if ((i - low) % slice.step != 0)
            items[kept++] = items[i];
    py_list_splice(AS_LIST(sequence), kept, slice.length, 0);
}
