// The built-ins that wrap iterables lazily: `reversed`, `enumerate`, `zip`, `map` and `filter`.
#include "runtime.h"

static PyClass reversed_class = ITERATOR_CLASS("reversed");
static PyClass reversed_list_class = ITERATOR_CLASS("list_reverseiterator");
static PyClass enumerate_class = ITERATOR_CLASS("enumerate");
static PyClass zip_class = ITERATOR_CLASS("zip");
static PyClass map_class = ITERATOR_CLASS("map");
static PyClass filter_class = ITERATOR_CLASS("filter");

// The `source` of a wrapper is a tuple of iterators. Advancing it recurses into them, so a limit
// on their nesting keeps the stack safe.
static PyIterator *wrap_iterables(PyClass *type, PyValue (*advance)(PyIterator *),
                                  const PyValue *iterables, long count) {
    PyTuple *sources = py_tuple_new(count);
    PyIterator *wrapper = py_iterator_new(type, advance, object_value(sources));
    for (long i = 0; i < count; i++) {
        PyValue source = sources->items[i] = py_iter(iterables[i]);
        if (!is_instance(source) && ((PyIterator *)source.payload)->nesting >= wrapper->nesting)
            wrapper->nesting = ((PyIterator *)source.payload)->nesting + 1;
    }
    if (wrapper->nesting > 10 * PY_MAX_DEPTH)
        py_raise_recursion();
    return wrapper;
}

INLINE PyValue advance_source(PyIterator *wrapper, long index) {
    return py_advance(AS_TUPLE(wrapper->source)->items[index]);
}

PyValue py_reversed(PyValue sequence) {
    if (operations_of(sequence)->reverse)
        return operations_of(sequence)->reverse(sequence);
    PyValue iterator = py_call_unary(SPECIAL_REVERSED, sequence);
    if (iterator.tag != PY_ABSENT)
        return iterator;
    if (!(sequence.tag & (PY_STRING | PY_RANGE)) && !is_sequence(sequence) &&
        py_find_special(sequence, SPECIAL_GETITEM).tag == PY_ABSENT)
        py_type_error("'%s' object is not reversible", sequence);
    return py_index_iterator(sequence.tag == PY_LIST ? &reversed_list_class : &reversed_class,
                             sequence, py_length(sequence) - 1, -1);
}

static PyValue advance_enumerate(PyIterator *self) {
    PyValue item = advance_source(self, 0);
    if (item.tag == PY_ABSENT)
        return item;
    long number = py_checked_add(self->limit, self->position++);
    return py_pair(int_value(number), item);
}

PyValue py_enumerate(PyValue iterable, PyValue start) {
    long first = index_or(start, 0);
    PyIterator *iterator = wrap_iterables(&enumerate_class, advance_enumerate, &iterable, 1);
    iterator->limit = first;
    return object_value(iterator);
}

// `ended` is the first source that had no item.
static void check_equal_lengths(PyIterator *self, long ended) {
    long odd = ended;
    for (long i = 1; odd == 0 && i < AS_TUPLE(self->source)->length; i++)
        if (advance_source(self, i).tag != PY_ABSENT)
            odd = i;
    if (odd > 0)
        py_fail(&py_ValueError, "zip() argument %d is %s than argument%s%d", odd + 1,
                ended > 0 ? "shorter" : "longer", odd > 1 ? "s 1-" : " ", odd);
}

// `limit` says whether it is strict.
static PyValue advance_zip(PyIterator *self) {
    long count = AS_TUPLE(self->source)->length;
    PyTuple *items = py_tuple_new(count);
    for (long i = 0; i < count; i++) {
        PyValue item = advance_source(self, i);
        if (item.tag == PY_ABSENT) {
            if (self->limit)
                check_equal_lengths(self, i);
            return item;
        }
        items->items[i] = item;
    }
    return object_value(items);
}

PyValue py_zip(PyValue iterables, PyValue strict) {
    long count = AS_TUPLE(iterables)->length;
    PyIterator *iterator = wrap_iterables(&zip_class, count > 0 ? advance_zip : py_exhaust,
                                          AS_TUPLE(iterables)->items, count);
    iterator->limit = is_set(strict);
    return object_value(iterator);
}

static PyValue advance_map(PyIterator *self) {
    long count = AS_TUPLE(self->source)->length;
    PyValue item = count == 1 ? advance_source(self, 0) : advance_zip(self);
    if (item.tag == PY_ABSENT)
        return item;
    return count == 1 ? py_call_one(self->extra, item)
                      : py_call(self->extra, AS_TUPLE(item)->items, count, NULL);
}

PyValue py_map(PyValue function, PyValue iterables) {
    if (AS_TUPLE(iterables)->length == 0)
        py_raise_message(&py_TypeError, "map() must have at least two arguments.");
    PyIterator *iterator = wrap_iterables(&map_class, advance_map, AS_TUPLE(iterables)->items,
                                          AS_TUPLE(iterables)->length);
    iterator->extra = function;
    return object_value(iterator);
}

static PyValue advance_filter(PyIterator *self) {
    for (;;) {
        PyValue item = advance_source(self, 0);
        if (item.tag == PY_ABSENT ||
            py_truth(is_given(self->extra) ? py_call_one(self->extra, item) : item))
            return item;
    }
}

PyValue py_filter(PyValue function, PyValue iterable) {
    PyIterator *iterator = wrap_iterables(&filter_class, advance_filter, &iterable, 1);
    iterator->extra = function;
    return object_value(iterator);
}
