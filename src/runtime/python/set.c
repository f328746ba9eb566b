// Sets: one hash table, searched ten neighbouring slots at a time, with jumps between that bring in
// the hash's higher bits. It grows and probes as CPython's does, so numbers come out in the order
// that students see at home. A slot with no key is free if its hash is 0, and vacated if it is -1.
#include "runtime.h"

enum { NEIGHBOURS = 9, SMALLEST_TABLE = 8, VACATED = -1 };

// The slot that holds the key; or else, as its complement, the slot in which to put it.
OUT_OF_LINE static long search_set(PySet *set, PyValue key, long hash) {
    PyValue *keys = set->keys;
    long *hashes = set->hashes, vacated = -1;
    unsigned long mask = set->mask, higher_bits = hash;
    for (unsigned long start = hash & mask;; start = (start * 5 + 1 + (higher_bits >>= 5)) & mask) {
        unsigned long last = start + NEIGHBOURS <= mask ? start + NEIGHBOURS : start;
        for (unsigned long i = start; i <= last; i++) {
            if (keys[i].tag == PY_ABSENT) {
                if (hashes[i] != VACATED)
                    return ~(vacated < 0 ? (long)i : vacated);
                vacated = i;
            } else if (hashes[i] == hash) {
                if (is_same(keys[i], key))
                    return i;
                // Comparing may run code that changes the set.
                long is_found = py_same_or_equal(keys[i], key);
                if (set->keys != keys || keys[i].tag == PY_ABSENT)
                    return search_set(set, key, hash);
                if (is_found)
                    return i;
            }
        }
    }
}

static void replace_table(PySet *set, long size) {
    PyValue *keys = memset(py_values_new(size), 0, size * sizeof *keys);
    set->hashes =
        memset(py_allocate_any(PY_HOLDS_BYTES, size * sizeof(long)), 0, size * sizeof(long));
    set->keys = keys;
    set->mask = size - 1;
    set->length = set->used = 0;
}

INLINE void fill_slot(PySet *set, long slot, PyValue key, long hash) {
    set->used += set->hashes[slot] != VACATED;
    set->length++;
    set->keys[slot] = key;
    set->hashes[slot] = hash;
}

// For a key that is known to be new, in a table with nothing vacated.
INLINE long free_slot(PySet *set, long hash) {
    unsigned long mask = set->mask, higher_bits = hash;
    for (unsigned long start = hash & mask;; start = (start * 5 + 1 + (higher_bits >>= 5)) & mask)
        for (unsigned long i = start;
             i <= (start + NEIGHBOURS <= mask ? start + NEIGHBOURS : start); i++)
            if (set->keys[i].tag == PY_ABSENT)
                return i;
}

RARE static void resize_set(PySet *set, long room) {
    PyValue *keys = set->keys;
    long *hashes = set->hashes, old_mask = set->mask, size = SMALLEST_TABLE;
    while (size <= room)
        size *= 2;
    replace_table(set, size);
    for (long i = 0; i <= old_mask; i++)
        if (keys[i].tag != PY_ABSENT)
            fill_slot(set, free_slot(set, hashes[i]), keys[i], hashes[i]);
}

INLINE void add_in_slot(PySet *set, long slot, PyValue key, long hash) {
    fill_slot(set, slot, key, hash);
    if (set->used * 5 >= set->mask * 3)
        resize_set(set, set->length * (set->length > 50000 ? 2 : 4));
}

OUT_OF_LINE static long find_with_hash(PySet *set, PyValue key, long hash, long is_adding) {
    long slot = search_set(set, key, hash);
    if (slot < 0 && is_adding)
        add_in_slot(set, ~slot, key, hash);
    return slot >= 0;
}

// A set cannot be a member, but one may ask. Most searches end among the first neighbours.
OUT_OF_LINE long py_set_find(PySet *set, PyValue item, long is_adding) {
    if (has_layout(item, PY_LAYOUT_SET) && !is_adding)
        return 0;
    long hash = py_hash_key(item), slot = hash & set->mask;
    for (long start = slot;; slot++) {
        PyValue *member = set->keys + slot;
        if (member->tag == PY_ABSENT) {
            if (set->hashes[slot] == VACATED)
                break;
            if (is_adding)
                add_in_slot(set, slot, item, hash);
            return 0;
        }
        if (set->hashes[slot] == hash) {
            if (are_plainly_equal(*member, item))
                return 1;
            break;
        }
        if (slot == start + NEIGHBOURS || start + NEIGHBOURS > set->mask)
            break;
    }
    return find_with_hash(set, item, hash, is_adding);
}

PyValue py_set_add(PyValue self, PyValue item) {
    py_set_find(AS_SET(self), item, 1);
    return NONE;
}

long py_set_contains(PyValue self, PyValue item) {
    return py_set_find(AS_SET(self), item, 0);
}

static void vacate_slot(PySet *set, long slot) {
    set->keys[slot] = ABSENT;
    set->hashes[slot] = VACATED;
    set->length--;
}

OUT_OF_LINE long py_set_take(PySet *set, PyValue item) {
    long slot = has_layout(item, PY_LAYOUT_SET) ? -1 : search_set(set, item, py_hash_of(item));
    if (slot >= 0)
        vacate_slot(set, slot);
    return slot >= 0;
}

PyValue py_set_discard(PyValue self, PyValue item) {
    py_set_take(AS_SET(self), item);
    return NONE;
}

PyValue py_set_remove(PyValue self, PyValue item) {
    if (!py_set_take(AS_SET(self), item))
        py_raise_missing_key(item);
    return NONE;
}

PyValue py_set_pop(PyValue self) {
    PySet *set = AS_SET(self);
    if (set->length == 0)
        py_raise_message(&py_KeyError, "pop from an empty set");
    long slot = set->finger & set->mask;
    while (set->keys[slot].tag == PY_ABSENT)
        slot = (slot + 1) & set->mask;
    PyValue item = set->keys[slot];
    vacate_slot(set, slot);
    set->finger = slot + 1;
    return item;
}

PyValue py_set_clear(PyValue self) {
    replace_table(AS_SET(self), SMALLEST_TABLE);
    return NONE;
}

OUT_OF_LINE PySet *py_set_new(void) {
    PySet *set = py_allocate(PY_HOLDS_WORDS, sizeof *set);
    set->type = &py_set_class;
    set->finger = 0;
    replace_table(set, SMALLEST_TABLE);
    return set;
}

void py_set_merge(PyValue self, PyValue iterable) {
    PySet *set = AS_SET(self), *other = AS_SET(iterable);
    long is_other_set = has_layout(iterable, PY_LAYOUT_SET);
    if (is_other_set || has_layout(iterable, PY_LAYOUT_DICT)) {
        long added = py_length(iterable);
        if (other != set && (set->used + added) * 5 >= set->mask * 3)
            resize_set(set, (set->length + added) * 2);
    }
    if (!is_other_set) {
        FOR_EACH(item, iterable)
            py_set_add(self, item);
        return;
    }
    long is_plain_copy = set->used == 0 && set->mask == other->mask && other->used == other->length;
    for (long i = 0; i <= other->mask; i++) {
        if (other->keys[i].tag != PY_ABSENT && is_plain_copy)
            fill_slot(set, i, other->keys[i], other->hashes[i]);
        else if (other->keys[i].tag != PY_ABSENT)
            find_with_hash(set, other->keys[i], other->hashes[i], 1);
    }
}

OUT_OF_LINE PyValue py_set(PyValue iterable) {
    PyValue set = object_value(py_set_new());
    if (iterable.tag != PY_ABSENT)
        py_set_merge(set, iterable);
    return set;
}

PyValue py_set_copy(PyValue self) {
    return py_set(self);
}

// `limit` is the set's length at the start.
static PyValue advance_set(PyIterator *self) {
    PySet *set = AS_SET(self->source);
    if (set->length != self->limit)
        py_raise_message(&py_RuntimeError, "Set changed size during iteration");
    for (long slot = self->position; slot <= set->mask; slot++) {
        if (set->keys[slot].tag != PY_ABSENT) {
            self->position = slot + 1;
            return set->keys[slot];
        }
    }
    return py_exhaust(self);
}

static PyClass set_iterator_class = ITERATOR_CLASS("set_iterator");

static PyValue iterate_set(PyValue self) {
    PyIterator *iterator = py_iterator_new(&set_iterator_class, advance_set, self);
    iterator->limit = AS_SET(self)->length;
    return object_value(iterator);
}

static long set_length(PyValue self) {
    return AS_SET(self)->length;
}

static void write_set(PyText *text, PyValue self) {
    if (AS_SET(self)->length == 0) {
        py_write_literal(text, "set()");
    } else if (py_enter_repr(self)) {
        py_write_sequence(text, py_list(self), "{}");
        py_leave();
    } else {
        py_write_literal(text, "set(...)");
    }
}

static const PyOperations set_operations = {
    .write_repr = write_set,
    .compare = py_set_compare,
    .binary = py_set_binary,
    .hash = py_unhashable,
    .length = set_length,
    .contains = py_set_contains,
    .iterate = iterate_set,
};

BUILTIN_FUNCTION(set_constructor, "set", py_set, 1, 0, NULL);
PyClass py_set_class = BUILTIN_CLASS("set", .layout = PY_LAYOUT_SET, .operations = &set_operations,
                                     .constructor = &set_constructor);
