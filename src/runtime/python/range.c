// Ranges. Distances are unsigned, since two 64-bit numbers may be 2^64 - 1 apart.
#include "runtime.h"

OUT_OF_LINE PyValue py_range_new(long start, long stop, long step) {
    unsigned long length = 0;
    if (step > 0 ? start < stop : start > stop) {
        unsigned long distance =
            step > 0 ? (unsigned long)stop - start : (unsigned long)start - stop;
        length = step == 1 ? distance : (distance - 1) / magnitude_of(step) + 1;
    }
    if (length > LONG_MAX)
        py_raise_overflow();
    PyRange *range = py_allocate(PY_HOLDS_BYTES, sizeof *range);
    range->start = start;
    range->stop = stop;
    range->step = step;
    range->length = length;
    return tagged(PY_RANGE, (long)range);
}

PyValue py_range(PyValue first, PyValue second, PyValue step) {
    if (second.tag == PY_ABSENT)
        return py_range_new(0, py_index(first), 1);
    long start = py_index(first), stop = py_index(second), stride = index_or(step, 1);
    if (stride == 0)
        py_value_error("range() arg 3 must not be zero");
    return py_range_new(start, stop, stride);
}

// Where the number is in the range, or -1.
OUT_OF_LINE long py_range_position(PyRange *range, long number) {
    long is_rising = range->step > 0;
    if (is_rising ? number < range->start || number >= range->stop
                  : number > range->start || number <= range->stop)
        return -1;
    unsigned long distance =
        is_rising ? (unsigned long)number - range->start : (unsigned long)range->start - number;
    unsigned long stride = magnitude_of(range->step);
    return distance % stride == 0 ? (long)(distance / stride) : -1;
}
