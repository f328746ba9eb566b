// Hashes. Equal values must hash alike, so a number's hash is its value modulo the prime 2^61 - 1,
// whatever its type. Numbers and tuples hash as in CPython, so their sets have its order.
#include "runtime.h"

struct PyHashedTuple py_last_hashed;

// CPython keeps -1 to report errors.
static long signed_hash(unsigned long magnitude, long is_negative) {
    long hash = is_negative ? -magnitude : magnitude;
    return hash == -1 ? -2 : hash;
}

// Modulo the prime, multiplying by a power of two rotates 61 bits.
OUT_OF_LINE static long hash_float(long bits) {
    long exponent = bits >> 52 & 0x7ff;
    unsigned long fraction = bits & ((1L << 52) - 1);
    if (exponent == 0x7ff)
        return fraction ? 0 : signed_hash(314159, bits < 0);
    if (exponent > 0)
        fraction |= 1L << 52;
    long turn = ((exponent > 0 ? exponent : 1) - 1075 + 61 * 18) % 61;
    return signed_hash((fraction << turn & PY_HASH_PRIME) | fraction >> (61 - turn), bits < 0);
}

OUT_OF_LINE long py_string_hash(PyString *string) {
    const char *at = string->bytes;
    unsigned long hash = 0;
    for (const char *end = at + (string->size & -8); at < end; at += 8)
        hash = py_mix_word(hash ^ WORD_AT(at));
    return string->hash = py_mix_word(hash ^ first_bytes(WORD_AT(at), string->size & 7));
}

RARE static long hash_nested(PyValue item) {
    if (item.tag != PY_OBJECT)
        return py_hash_of(item);
    py_enter(NONE, "while hashing");
    long hash = py_hash_of(item);
    py_leave();
    return hash;
}

// The rounds of xxHash.
OUT_OF_LINE long py_hash_tuple(PyValue tuple) {
    unsigned long first = 11400714785074694791UL, second = 14029467366897019727UL,
                  fifth = 2870177450012600261UL, hash = fifth;
    // One that holds objects is not remembered: their hashes may change.
    PyTuple *remembered = AS_TUPLE(tuple);
    long count = remembered->length;
    for (const PyValue *item = remembered->items, *end = item + count; item < end; item++) {
        unsigned long part;
        if (item->tag == PY_INT) {
            part = py_hash_integer(item->payload);
        } else if (item->tag == PY_STRING) {
            part = py_hash_string(AS_STRING(*item));
        } else {
            part = hash_nested(*item);
            remembered = NULL;
        }
        hash += part * second;
        hash = (hash << 31 | hash >> 33) * first;
    }
    hash += count ^ (fifth ^ 3527539);
    py_last_hashed.tuple = remembered;
    return py_last_hashed.hash = hash == ULONG_MAX ? 1546275796 : hash;
}

long py_unhashable(PyValue value) {
    py_type_error("unhashable type: '%s'", value);
}

// A class that defines `__eq__` and no `__hash__` has no hash, whatever its base says.
OUT_OF_LINE static long hash_instance(PyValue instance) {
    for (PyClass *type = AS_OBJECT(instance)->type; type->special_methods; type = type->base) {
        if (is_given(type->special_methods[SPECIAL_HASH])) {
            PyValue hash = py_call_unary(SPECIAL_HASH, instance);
            if (!(hash.tag & PY_INTEGRAL))
                py_raise_message(&py_TypeError, "__hash__ method should return an integer");
            return signed_hash(hash.payload, 0);
        }
        if (type->special_methods[SPECIAL_HASH].tag |
            type->special_methods[SPECIAL_COMPARE + PY_EQUAL].tag)
            py_unhashable(instance);
    }
    return instance.payload >> 4;
}

OUT_OF_LINE long py_hash_of(PyValue value) {
    if (value.tag == PY_STRING)
        return py_hash_string(AS_STRING(value));
    if (value.tag <= PY_INT)
        return py_hash_integer(value.payload);
    if (value.tag == PY_OBJECT)
        return operations_of(value)->hash ? operations_of(value)->hash(value)
                                          : hash_instance(value);
    if (value.tag == PY_FLOAT)
        return hash_float(value.payload);
    return value.tag == PY_RANGE ? AS_RANGE(value)->length : py_unhashable(value);
}

PyValue py_hash(PyValue value) {
    return int_value(py_hash_of(value));
}
