// Dicts. The entries lie in an array, in the order of their insertion. A hash table of buckets says
// where each is: a key's bucket is the first free one from the place that its hash picks.
#include "runtime.h"

typedef struct PyBucket {
    unsigned hash;
    unsigned number; // of the entry, counting from 1; 0 in a free bucket
} PyBucket;

// Shared by all empty dicts, and never written.
static PyBucket no_buckets[1];

// Multiplying spreads out hashes that follow a pattern, as those of integers do.
INLINE unsigned long spread(unsigned long hash) {
    return hash * 0x9e3779b97f4a7c15UL >> 32;
}

INLINE unsigned long spread_hash(PyValue key) {
    if (key.tag == PY_STRING)
        return spread(py_hash_string(AS_STRING(key)));
    return spread(key.tag == PY_INT && (unsigned long)key.payload >> 60 == 0 ? key.payload
                                                                             : py_hash_of(key));
}

// Comparing keys may run code that changes the dict, and then the search starts again.
OUT_OF_LINE static PyEntry *search_thoroughly(PyDict *dict, PyValue key, unsigned long hash) {
    PyBucket *buckets = dict->buckets;
    for (long i = hash & dict->mask; buckets[i].number; i = (i + 1) & dict->mask) {
        if (buckets[i].hash != hash)
            continue;
        PyEntry *entry = dict->entries + (buckets[i].number - 1);
        long is_found = py_same_or_equal(entry->key, key);
        if (dict->buckets != buckets || entry->key.tag == PY_ABSENT)
            return search_thoroughly(dict, key, hash);
        if (is_found)
            return entry;
    }
    return NULL;
}

INLINE PyEntry *remember_entry(PyDict *dict, PyValue key, PyEntry *entry) {
    dict->last_key = key;
    dict->last_entry = entry;
    return entry;
}

OUT_OF_LINE static PyEntry *find_any_key(PyDict *dict, PyValue key) {
    PyEntry *entry = search_thoroughly(dict, key, spread_hash(key));
    // An instance may change what it is equal to.
    return entry && !is_instance(key) ? remember_entry(dict, key, entry) : entry;
}

// The first entry with this hash, which nearly always has the wanted key; or NULL.
INLINE PyEntry *first_candidate(PyDict *dict, unsigned long hash) {
    PyBucket *buckets = dict->buckets;
    for (long i = hash & dict->mask; buckets[i].number; i = (i + 1) & dict->mask)
        if (buckets[i].hash == hash)
            return dict->entries - 1 + buckets[i].number;
    return NULL;
}

// A short string or a small int is settled here, with no call.
INLINE PyEntry *find_and_remember(PyDict *dict, PyValue key) {
    if (key.tag == PY_STRING && AS_STRING(key)->size < 8) {
        unsigned long word = WORD_AT(AS_STRING(key)->bytes);
        PyEntry *entry = first_candidate(dict, spread(py_mix_word(word)));
        if (!entry)
            return NULL;
        PyString *found = AS_STRING(entry->key);
        if (entry->key.tag == PY_STRING && found->size == AS_STRING(key)->size &&
            WORD_AT(found->bytes) == word)
            return remember_entry(dict, key, entry);
    } else if (key.tag == PY_INT && (unsigned long)key.payload >> 60 == 0) {
        PyEntry *entry = first_candidate(dict, spread(key.payload));
        if (!entry)
            return NULL;
        if (is_same(entry->key, key))
            return remember_entry(dict, key, entry);
    }
    return find_any_key(dict, key);
}

OUT_OF_LINE PyEntry *py_dict_find(PyDict *dict, PyValue key) {
    return find_and_remember(dict, key);
}

INLINE void fill_bucket(PyBucket *buckets, long mask, unsigned long hash, long number) {
    long i = hash & mask;
    while (buckets[i].number)
        i = (i + 1) & mask;
    buckets[i].hash = hash;
    buckets[i].number = number;
}

// Makes room for as many entries again, and drops the deleted ones.
OUT_OF_LINE static void rebuild_dict(PyDict *dict) {
    long size = 8;
    while (size < 3 * dict->length)
        size *= 2;
    long capacity = 2 * size / 3;
    PyEntry *entries = (PyEntry *)py_values_new(2 * capacity);
    PyBucket *buckets = memset(py_allocate_slowly(PY_HOLDS_BYTES, size * sizeof *buckets), 0,
                               size * sizeof *buckets);
    memset(entries + dict->length, 0, (capacity - dict->length) * sizeof *entries);

    // Each old entry is left holding its new number.
    long count = 0;
    for (PyEntry *old = dict->entries, *end = old + dict->used; old < end; old++) {
        if (old->key.tag != PY_ABSENT) {
            entries[count++] = *old;
            old->value = int_value(count);
        }
    }
    for (PyBucket *old = dict->buckets, *last = old + dict->mask; old <= last; old++)
        if (old->number)
            fill_bucket(buckets, size - 1, old->hash, dict->entries[old->number - 1].value.payload);
    dict->entries = entries;
    dict->buckets = buckets;
    dict->used = count;
    dict->capacity = capacity;
    dict->mask = size - 1;
    dict->last_key = ABSENT;
}

OUT_OF_LINE static void search_and_store(PyDict *dict, PyValue key, PyValue value) {
    unsigned long hash = spread_hash(key);
    PyEntry *entry = first_candidate(dict, hash);
    if (entry && !is_same(entry->key, key))
        entry = search_thoroughly(dict, key, hash);
    if (!entry) {
        if (dict->used == dict->capacity)
            rebuild_dict(dict);
        entry = dict->entries + dict->used++;
        entry->key = key;
        dict->length++;
        fill_bucket(dict->buckets, dict->mask, hash, dict->used);
    }
    entry->value = value;
}

void py_dict_store(PyDict *dict, PyValue key, PyValue value) {
    if (is_same(dict->last_key, key))
        dict->last_entry->value = value;
    else
        search_and_store(dict, key, value);
}

// A free bucket ends a search, so each later bucket that would be cut off moves into the gap.
static void remove_entry(PyDict *dict, PyEntry *entry, unsigned long hash) {
    PyBucket *buckets = dict->buckets;
    long mask = dict->mask, gap = hash & mask;
    while (buckets[gap].number != entry - dict->entries + 1)
        gap = (gap + 1) & mask;
    for (long i = (gap + 1) & mask; buckets[i].number; i = (i + 1) & mask) {
        if (((i - buckets[i].hash) & mask) >= ((i - gap) & mask)) {
            buckets[gap] = buckets[i];
            gap = i;
        }
    }
    buckets[gap].number = 0;
    entry->key = entry->value = dict->last_key = ABSENT;
    dict->length--;
}

// Removes the key, and returns its value, or PY_ABSENT.
static PyValue take_value(PyDict *dict, PyValue key) {
    unsigned long hash = spread_hash(key);
    PyEntry *entry = search_thoroughly(dict, key, hash);
    if (!entry)
        return ABSENT;
    PyValue value = entry->value;
    remove_entry(dict, entry, hash);
    return value;
}

OUT_OF_LINE PyValue py_dict_pop(PyValue self, PyValue key, PyValue fallback) {
    PyValue value = take_value(AS_DICT(self), key);
    if (value.tag == PY_ABSENT && fallback.tag == PY_ABSENT)
        py_raise_with(&py_KeyError, key);
    return value.tag == PY_ABSENT ? fallback : value;
}

PyValue py_dict_popitem(PyValue self) {
    PyDict *dict = AS_DICT(self);
    if (dict->length == 0)
        py_raise_message(&py_KeyError, "popitem(): dictionary is empty");
    while (dict->entries[dict->used - 1].key.tag == PY_ABSENT)
        dict->used--;
    PyEntry *entry = dict->entries + dict->used - 1;
    PyValue item = py_pair(entry->key, entry->value);
    long number = dict->used;
    unsigned long hash = spread_hash(entry->key);
    // Hashing an instance runs its code, which must leave the dict alone.
    if (dict->used != number || entry != dict->entries + number - 1 || entry->key.tag == PY_ABSENT)
        py_raise_message(&py_RuntimeError, "dictionary changed size during popitem");
    remove_entry(dict, entry, hash);
    dict->used--;
    return item;
}

PyValue py_dict_clear(PyValue self) {
    PyDict *dict = AS_DICT(self);
    dict->length = dict->used = dict->capacity = dict->mask = 0;
    dict->entries = dict->last_entry = NULL;
    dict->buckets = no_buckets;
    dict->last_key = ABSENT;
    return NONE;
}

PyDict *py_dict_new(void) {
    PyDict *dict = py_allocate(PY_HOLDS_WORDS, sizeof *dict);
    dict->type = &py_dict_class;
    py_dict_clear(object_value(dict));
    return dict;
}

long py_dict_contains(PyValue self, PyValue key) {
    return find_and_remember(AS_DICT(self), key) != NULL;
}

PyValue py_dict_get_item(PyValue self, PyValue key) {
    if (is_same(AS_DICT(self)->last_key, key))
        return AS_DICT(self)->last_entry->value;
    PyEntry *entry = find_and_remember(AS_DICT(self), key);
    if (!entry)
        py_raise_with(&py_KeyError, key);
    return entry->value;
}

void py_dict_set_item(PyValue self, PyValue key, PyValue value) {
    if (value.tag == PY_ABSENT)
        py_dict_pop(self, key, value);
    else
        py_dict_store(AS_DICT(self), key, value);
}

PyValue py_dict_get(PyValue self, PyValue key, PyValue fallback) {
    PyEntry *entry = find_and_remember(AS_DICT(self), key);
    return entry ? entry->value : fallback.tag == PY_ABSENT ? NONE : fallback;
}
