// Making values, and looking inside them.
#ifndef PY_VALUES_H
#define PY_VALUES_H

#include <string.h>

#include "python.h"

#define PY_INTEGRAL (PY_BOOL | PY_INT)
#define PY_NUMBER (PY_BOOL | PY_INT | PY_FLOAT)
#define PY_POINTER (PY_STRING | PY_LIST | PY_RANGE | PY_OBJECT)

#define AS_STRING(value) ((PyString *)(value).payload)
#define AS_LIST(value) ((PyList *)(value).payload)
#define AS_RANGE(value) ((PyRange *)(value).payload)
#define AS_OBJECT(value) ((PyObject *)(value).payload)
#define AS_TUPLE(value) ((PyTuple *)(value).payload)
#define AS_DICT(value) ((PyDict *)(value).payload)
#define AS_SET(value) ((PySet *)(value).payload)
#define AS_FUNCTION(value) ((PyFunction *)(value).payload)
#define AS_METHOD(value) ((PyMethod *)(value).payload)
#define AS_CLASS(value) ((PyClass *)(value).payload)
#define AS_INSTANCE(value) ((PyInstance *)(value).payload)

#define INLINE __attribute__((always_inline)) static inline
// Keeps a path out of the function that calls it.
#define OUT_OF_LINE __attribute__((noinline))
// Also lets that function do without a frame, unless it takes the path.
#define RARE __attribute__((noinline, cold))

INLINE PyValue tagged(long tag, long payload) {
    PyValue value;
    value.tag = tag;
    value.payload = payload;
    return value;
}

#define ABSENT tagged(PY_ABSENT, 0)
#define NONE tagged(PY_NONE, 0)
#define bool_value(truth) tagged(PY_BOOL, truth)
#define int_value(number) tagged(PY_INT, number)
#define string_value(string) tagged(PY_STRING, (long)(string))
#define list_value(list) tagged(PY_LIST, (long)(list))
#define object_value(object) tagged(PY_OBJECT, (long)(object))

typedef union {
    double number;
    long bits;
} PyFloatBits;

INLINE PyValue float_value(double number) {
    PyFloatBits both;
    both.number = number;
    return tagged(PY_FLOAT, both.bits);
}

INLINE double as_float(PyValue value) {
    PyFloatBits both;
    both.bits = value.payload;
    return both.number;
}

// Of a bool, an int or a float.
INLINE double as_real(PyValue number) {
    return number.tag == PY_FLOAT ? as_float(number) : (double)number.payload;
}

INLINE long is_same(PyValue left, PyValue right) {
    return left.payload == right.payload && left.tag == right.tag;
}

// Of an optional argument whose default is None.
INLINE long is_given(PyValue argument) {
    return argument.tag > PY_NONE;
}

// Of an optional argument whose default is False.
INLINE long is_set(PyValue flag) {
    return flag.tag != PY_ABSENT && py_truth(flag);
}

// Of an optional integer argument.
INLINE long index_or(PyValue argument, long fallback) {
    return argument.tag == PY_ABSENT ? fallback : py_index(argument);
}

// Testing the layout, and not the class, keeps that class's code out of programs that make none.
INLINE long has_layout(PyValue value, long layout) {
    return value.tag == PY_OBJECT && AS_OBJECT(value)->type->layout == layout;
}

INLINE long is_instance(PyValue value) {
    return value.tag == PY_OBJECT && AS_OBJECT(value)->type->layout >= PY_LAYOUT_INSTANCE;
}

// A list or a tuple. The next two take only those.
INLINE long is_sequence(PyValue value) {
    return value.tag == PY_LIST || has_layout(value, PY_LAYOUT_TUPLE);
}

INLINE long length_of(PyValue sequence) {
    return sequence.tag == PY_LIST ? AS_LIST(sequence)->length : AS_TUPLE(sequence)->length;
}

INLINE PyValue *items_of(PyValue sequence) {
    return sequence.tag == PY_LIST ? AS_LIST(sequence)->items : AS_TUPLE(sequence)->items;
}

INLINE unsigned long magnitude_of(long number) {
    return number < 0 ? -(unsigned long)number : number;
}

INLINE long is_ascii(PyString *string) {
    return string->length == string->size;
}

// Every target reads a word at any address.
#define WORD_AT(address) (*(unsigned long *)(address))
#define EVERY_BYTE 0x0101010101010101UL
#define TOP_BITS 0x8080808080808080UL

// `count` is under 8.
INLINE unsigned long first_bytes(unsigned long word, long count) {
    return word & ((1UL << 8 * count) - 1);
}

// The first byte from `at` that is below `bound` once xored with `flip`'s. If there is none before
// `end`, the result is `end` or a little beyond. Subtracting makes just such a byte borrow; the
// product then brings the number of the lowest one that did to the top.
INLINE const char *py_scan(const char *at, const char *end, unsigned long flip, long bound) {
    do {
        unsigned long word = WORD_AT(at) ^ flip;
        unsigned long borrows = (word - bound * EVERY_BYTE) & ~word & TOP_BITS;
        if (borrows != 0)
            return at + (((borrows & -borrows) >> 7) * 0x0001020304050607UL >> 56);
    } while ((at += 8) < end);
    return at;
}

// A string of fewer bytes than this is followed by zeros, up to a multiple of 8.
enum { PY_LONG_STRING = 128 };

// `memmove`, where a loop is the usual way.
__attribute__((nothrow)) RARE void py_move_much(void *to, const void *from, long size);

// These move whole words, so they may read and write up to 8 bytes too many. Strings and PyTexts
// have room for that.
INLINE void py_copy_words(char *to, const char *from, long size) {
    WORD_AT(to) = WORD_AT(from);
    for (long done = 8; done < size; done += 8)
        WORD_AT(to + done) = WORD_AT(from + done);
}

INLINE void py_copy_bytes(char *to, const char *from, long size) {
    if (size < PY_LONG_STRING)
        py_copy_words(to, from, size);
    else
        py_move_much(to, from, size);
}

INLINE PyValue py_string_seal(PyString *string) {
    WORD_AT(string->bytes + string->size) = 0;
    return string_value(string);
}

// If not, long strings may be equal all the same: what follows their last bytes may differ.
INLINE long have_same_words(PyString *left, PyString *right) {
    long size = left->size, done = 0;
    if (size != right->size)
        return 0;
    while (WORD_AT(left->bytes + done) == WORD_AT(right->bytes + done))
        if ((done += 8) >= size)
            return 1;
    return 0;
}

INLINE long is_same_or_same_text(PyValue left, PyValue right) {
    return left.tag == right.tag &&
           (left.payload == right.payload ||
            (right.tag == PY_STRING && have_same_words(AS_STRING(left), AS_STRING(right))));
}

// Whether two keys with one hash are equal in the usual way, which takes no call to see.
INLINE long are_plainly_equal(PyValue left, PyValue right) {
    if (right.tag != PY_OBJECT || left.payload == right.payload)
        return is_same_or_same_text(left, right);
    PyTuple *first = AS_TUPLE(left), *second = AS_TUPLE(right);
    if (left.tag != PY_OBJECT || first->type != &py_tuple_class ||
        second->type != &py_tuple_class || first->length != second->length)
        return 0;
    for (PyValue *a = first->items, *b = second->items, *end = a + first->length; a < end; a++, b++)
        if (!is_same_or_same_text(*a, *b))
            return 0;
    return 1;
}

#endif
