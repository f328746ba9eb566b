// Iterators over the built-in sequences and over instances. An iterator carries the function that
// advances it, which gives PY_ABSENT at the end: no StopIteration is raised to end a loop.
#include "runtime.h"

static PyValue iterate_iterator(PyValue self) {
    return self;
}

const PyOperations py_iterator_operations = {.iterate = iterate_iterator};

static PyClass list_iterator_class = ITERATOR_CLASS("list_iterator");
static PyClass tuple_iterator_class = ITERATOR_CLASS("tuple_iterator");
static PyClass string_iterator_class = ITERATOR_CLASS("str_iterator");
static PyClass range_iterator_class = ITERATOR_CLASS("range_iterator");
static PyClass item_iterator_class = ITERATOR_CLASS("iterator");
static PyClass generator_class = ITERATOR_CLASS("generator");

PyIterator *py_iterator_new(PyClass *type, PyValue (*advance)(PyIterator *), PyValue source) {
    PyIterator *iterator = py_allocate(PY_HOLDS_WORDS, sizeof *iterator);
    iterator->type = type;
    iterator->advance = advance;
    iterator->source = source;
    iterator->position = iterator->limit = iterator->count = iterator->nesting = 0;
    iterator->extra = ABSENT;
    return iterator;
}

PyValue py_exhaust(PyIterator *iterator) {
    iterator->advance = py_exhaust;
    iterator->source = ABSENT;
    return ABSENT;
}

// `limit` is the step, here and in the next two. A list may change under its iterator.
static PyValue advance_sequence(PyIterator *self) {
    unsigned long position = self->position;
    if (position >= (unsigned long)length_of(self->source))
        return py_exhaust(self);
    self->position += self->limit;
    return items_of(self->source)[position];
}

// The most common case of the above.
static PyValue advance_list(PyIterator *self) {
    PyList *list = AS_LIST(self->source);
    long position = self->position;
    if (position >= list->length)
        return py_exhaust(self);
    self->position = position + 1;
    return list->items[position];
}

static PyValue advance_string(PyIterator *self) {
    unsigned long position = self->position;
    if (position >= (unsigned long)AS_STRING(self->source)->length)
        return py_exhaust(self);
    self->position += self->limit;
    return py_string_item(AS_STRING(self->source), position);
}

static PyValue advance_range(PyIterator *self) {
    PyRange *range = AS_RANGE(self->source);
    unsigned long position = self->position;
    if (position >= (unsigned long)range->length)
        return py_exhaust(self);
    self->position += self->limit;
    return int_value(range->start + position * range->step);
}

typedef struct {
    long method;
    PyValue self, argument, result;
} Attempt;

static void make_attempt(void *context) {
    Attempt *attempt = context;
    attempt->result = py_call_special(attempt->method, attempt->self, attempt->argument);
}

// Calls a special method, and gives PY_ABSENT if it raises StopIteration or `ending`.
OUT_OF_LINE static PyValue call_until(PyClass *ending, long method, PyValue self,
                                      PyValue argument) {
    Attempt attempt = {method, self, argument, ABSENT};
    PyInstance *exception = py_try(make_attempt, &attempt);
    if (exception && !py_is_subclass(exception->type, &py_StopIteration) &&
        !py_is_subclass(exception->type, ending))
        py_reraise(exception);
    return attempt.result;
}

static PyValue advance_by_get_item(PyIterator *self) {
    if (self->position < 0)
        return py_exhaust(self);
    PyValue item =
        call_until(&py_IndexError, SPECIAL_GETITEM, self->source, int_value(self->position));
    self->position += self->limit;
    return item.tag == PY_ABSENT ? py_exhaust(self) : item;
}

PyValue py_index_iterator(PyClass *type, PyValue sequence, long position, long step) {
    PyIterator *iterator = py_iterator_new(type, advance_by_get_item, sequence);
    if (is_sequence(sequence))
        iterator->advance = sequence.tag == PY_LIST && step == 1 ? advance_list : advance_sequence;
    else if (sequence.tag != PY_OBJECT)
        iterator->advance = sequence.tag == PY_STRING ? advance_string : advance_range;
    iterator->position = position;
    iterator->limit = step;
    return object_value(iterator);
}

static long is_iterator(PyValue value) {
    return operations_of(value) == &py_iterator_operations ||
           py_find_special(value, SPECIAL_NEXT).tag != PY_ABSENT;
}

static PyClass *index_iterator_class(PyValue iterable) {
    switch (iterable.tag) {
    case PY_LIST: return &list_iterator_class;
    case PY_STRING: return &string_iterator_class;
    case PY_RANGE: return &range_iterator_class;
    }
    if (has_layout(iterable, PY_LAYOUT_TUPLE))
        return &tuple_iterator_class;
    return py_find_special(iterable, SPECIAL_GETITEM).tag != PY_ABSENT ? &item_iterator_class
                                                                       : NULL;
}

OUT_OF_LINE PyValue py_try_iter(PyValue iterable) {
    if (operations_of(iterable)->iterate)
        return operations_of(iterable)->iterate(iterable);
    PyValue iterator = is_instance(iterable) ? py_call_unary(SPECIAL_ITER, iterable) : ABSENT;
    if (iterator.tag == PY_ABSENT) {
        PyClass *type = index_iterator_class(iterable);
        return type ? py_index_iterator(type, iterable, 0, 1) : ABSENT;
    }
    if (!is_iterator(iterator))
        py_type_error("iter() returned non-iterator of type '%s'", iterator);
    return iterator;
}

OUT_OF_LINE PyValue py_iter(PyValue iterable) {
    if (iterable.tag == PY_LIST)
        return object_value(py_iterator_new(&list_iterator_class, advance_list, iterable));
    PyValue iterator = py_try_iter(iterable);
    if (iterator.tag == PY_ABSENT)
        py_type_error("'%s' object is not iterable", iterable);
    return iterator;
}

PyValue py_advance(PyValue iterator) {
    PyIterator *self = (PyIterator *)iterator.payload;
    if (self->type->layout == PY_LAYOUT_OPAQUE)
        return self->advance(self);
    return call_until(&py_StopIteration, SPECIAL_NEXT, iterator, ABSENT);
}

PyValue py_next(PyValue iterator, PyValue fallback) {
    if (is_same(iterator, object_value(&py_stdin)))
        iterator = py_iter(iterator);
    if (!is_iterator(iterator))
        py_type_error("'%s' object is not an iterator", iterator);
    if (is_instance(iterator) && fallback.tag == PY_ABSENT)
        return py_call_unary(SPECIAL_NEXT, iterator);
    PyValue item = py_advance(iterator);
    if (item.tag == PY_ABSENT && fallback.tag == PY_ABSENT)
        py_raise_with(&py_StopIteration, ABSENT);
    return item.tag == PY_ABSENT ? fallback : item;
}

// A generator that raises is finished, so it counts as finished until its step has returned.
static PyValue advance_generator(PyIterator *self) {
    self->advance = py_exhaust;
    py_callee = AS_FUNCTION(self->source);
    PyValue item = ((PyValue(*)(void))py_callee->code)();
    if (item.tag != PY_ABSENT)
        self->advance = advance_generator;
    return item;
}

PyValue py_generator_new(PyFunction *step) {
    return object_value(py_iterator_new(&generator_class, advance_generator, object_value(step)));
}
