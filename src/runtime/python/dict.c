// Dicts. The entries lie in an array, in the order of their insertion. A hash table of buckets says
// where each is: a key's bucket is the first free one from the place that its hash picks.
#include "runtime.h"

enum { FEWEST_ENTRIES = 5, FEWEST_BUCKETS = 8, LARGEST_SHIFT = 29 };

// A bucket holds the number of bytes from the first entry to the end of its own, or 0 if it is
// free. This one is shared by all empty dicts, and never written.
static unsigned no_buckets[1];

INLINE PyEntry *entry_in(PyDict *dict, unsigned long bucket) {
    return (PyEntry *)((char *)dict->entries + bucket) - 1;
}

INLINE unsigned long bucket_for(PyDict *dict, PyEntry *entry) {
    return (char *)(entry + 1) - (char *)dict->entries;
}

// Multiplying spreads out hashes that follow a pattern, as those of integers do.
INLINE unsigned long spread(unsigned long hash) {
    return hash * 0x9e3779b97f4a7c15UL >> 32;
}

INLINE unsigned *free_bucket(unsigned *buckets, long i, long mask) {
    while (buckets[i])
        i = (i + 1) & mask;
    return buckets + i;
}

static PyEntry *copy_live_entries(PyDict *dict, long capacity) {
    PyEntry *entries = (PyEntry *)py_values_enlarge(NULL, 0, 2 * capacity), *to = entries;
    for (PyEntry *old = dict->entries, *end = old + dict->used; old < end; old++) {
        if (old->key.tag != PY_ABSENT) {
            to->key = old->key;
            to->hash = old->hash;
            to++->value = old->value;
        }
    }
    return entries;
}

// Makes room for more entries, and drops the deleted ones. At most two thirds of the buckets fill.
OUT_OF_LINE static void rebuild_dict(PyDict *dict) {
    long length = dict->length, size = FEWEST_BUCKETS, shift = LARGEST_SHIFT;
    long capacity = length < 3 ? FEWEST_ENTRIES : length < 1024 ? 2 * length : length + length / 2;
    for (; 2 * size < 3 * capacity; size *= 2)
        shift--;
    long has_gaps = dict->used > length, keeps_buckets = !has_gaps && size == dict->mask + 1;
    unsigned *buckets =
        keeps_buckets ? dict->buckets : py_allocate(PY_HOLDS_BYTES, size * sizeof *buckets);
    dict->entries =
        has_gaps ? copy_live_entries(dict, capacity)
                 : (PyEntry *)py_values_enlarge((PyValue *)dict->entries, 2 * length, 2 * capacity);
    dict->buckets = buckets;
    dict->used = length;
    dict->capacity = capacity;
    dict->mask = size - 1;
    dict->shift = shift;
    dict->last_key = ABSENT;
    if (keeps_buckets)
        return;
    memset(buckets, 0, size * sizeof *buckets);
    for (PyEntry *first = dict->entries, *entry = first, *end = first + length; entry < end;
         entry++)
        *free_bucket(buckets, entry->hash >> shift, size - 1) = (char *)(entry + 1) - (char *)first;
}

INLINE PyEntry *remember_entry(PyDict *dict, PyValue key, PyEntry *entry) {
    dict->last_key = key;
    dict->last_entry = entry;
    return entry;
}

// Most dicts never outgrow their first table, so making it is kept short.
INLINE void make_first_table(PyDict *dict) {
    unsigned *buckets = py_allocate(PY_HOLDS_BYTES, FEWEST_BUCKETS * sizeof *buckets);
    dict->entries = py_allocate(PY_HOLDS_VALUES, FEWEST_ENTRIES * sizeof(PyEntry));
    WORD_AT(buckets) = WORD_AT(buckets + 2) = WORD_AT(buckets + 4) = WORD_AT(buckets + 6) = 0;
    dict->buckets = buckets;
    dict->capacity = FEWEST_ENTRIES;
    dict->mask = FEWEST_BUCKETS - 1;
    dict->shift = LARGEST_SHIFT;
}

RARE static unsigned *make_room_for(PyDict *dict, unsigned long hash) {
    if (dict->capacity == 0)
        make_first_table(dict);
    else
        rebuild_dict(dict);
    return free_bucket(dict->buckets, hash >> dict->shift, dict->mask);
}

// `bucket` is the free one at which the search ended.
INLINE PyEntry *add_entry(PyDict *dict, PyValue key, unsigned long hash, unsigned *bucket) {
    if (dict->used == dict->capacity)
        bucket = make_room_for(dict, hash);
    PyEntry *entry = dict->entries + dict->used++;
    *bucket = bucket_for(dict, entry);
    dict->length++;
    entry->key = key;
    entry->hash = hash;
    entry->value.tag = PY_ABSENT;
    return entry;
}

// Comparing keys may run code that changes the dict, and then the search starts again.
RARE static PyEntry *search_thoroughly(PyDict *dict, PyValue key, unsigned long hash,
                                       long is_adding) {
    unsigned *buckets = dict->buckets;
    PyEntry *entries = dict->entries;
    long i = hash >> dict->shift;
    for (; buckets[i]; i = (i + 1) & dict->mask) {
        PyEntry *entry = entry_in(dict, buckets[i]);
        if (entry->hash != hash)
            continue;
        long length = dict->length, is_found = py_same_or_equal(entry->key, key);
        if (dict->buckets != buckets || dict->entries != entries || dict->length < length ||
            entry->key.tag == PY_ABSENT)
            return search_thoroughly(dict, key, hash, is_adding);
        if (is_found)
            return entry;
    }
    return is_adding ? add_entry(dict, key, hash, buckets + i) : NULL;
}

// The first entry with the key's hash nearly always has the key.
INLINE PyEntry *search_dict(PyDict *dict, PyValue key, unsigned long hash, long is_adding) {
    unsigned *buckets = dict->buckets;
    for (long i = hash >> dict->shift;; i = (i + 1) & dict->mask) {
        unsigned long bucket = buckets[i];
        if (bucket == 0)
            return is_adding ? remember_entry(dict, key, add_entry(dict, key, hash, buckets + i))
                             : NULL;
        PyEntry *entry = entry_in(dict, bucket);
        if (entry->hash != hash)
            continue;
        if (!are_plainly_equal(entry->key, key))
            return search_thoroughly(dict, key, hash, is_adding);
        return remember_entry(dict, key, entry);
    }
}

OUT_OF_LINE PyEntry *py_dict_entry_of_int(PyDict *dict, long key, long is_adding) {
    return search_dict(dict, int_value(key), spread(py_hash_integer(key)), is_adding);
}

OUT_OF_LINE PyEntry *py_dict_entry_of_string(PyDict *dict, PyString *key, long is_adding) {
    return search_dict(dict, string_value(key), spread(py_hash_string(key)), is_adding);
}

OUT_OF_LINE PyEntry *py_dict_entry(PyDict *dict, PyValue key, long is_adding) {
    unsigned long hash = spread(py_hash_key(key));
    // An instance may change what it is equal to, so it is not remembered.
    return is_instance(key) ? search_thoroughly(dict, key, hash, is_adding)
                            : search_dict(dict, key, hash, is_adding);
}

OUT_OF_LINE void py_dict_store(PyDict *dict, PyValue key, PyValue value) {
    (is_same(dict->last_key, key) ? dict->last_entry : py_dict_entry(dict, key, 1))->value = value;
}

// A free bucket ends a search, so each later bucket that would be cut off moves into the gap.
static void remove_entry(PyDict *dict, PyEntry *entry) {
    unsigned *buckets = dict->buckets;
    long mask = dict->mask, shift = dict->shift, gap = entry->hash >> shift;
    while (buckets[gap] != bucket_for(dict, entry))
        gap = (gap + 1) & mask;
    for (long i = (gap + 1) & mask; buckets[i]; i = (i + 1) & mask) {
        long home = entry_in(dict, buckets[i])->hash >> shift;
        if (((i - home) & mask) >= ((i - gap) & mask)) {
            buckets[gap] = buckets[i];
            gap = i;
        }
    }
    buckets[gap] = 0;
    entry->key = entry->value = dict->last_key = ABSENT;
    dict->length--;
}

OUT_OF_LINE PyValue py_dict_pop(PyValue self, PyValue key, PyValue fallback) {
    PyEntry *entry = py_dict_find(AS_DICT(self), key);
    if (!entry && fallback.tag == PY_ABSENT)
        py_raise_missing_key(key);
    if (!entry)
        return fallback;
    PyValue value = entry->value;
    remove_entry(AS_DICT(self), entry);
    return value;
}

PyValue py_dict_popitem(PyValue self) {
    PyDict *dict = AS_DICT(self);
    if (dict->length == 0)
        py_raise_message(&py_KeyError, "popitem(): dictionary is empty");
    while (dict->entries[dict->used - 1].key.tag == PY_ABSENT)
        dict->used--;
    PyEntry *entry = dict->entries + dict->used - 1;
    PyValue item = py_pair(entry->key, entry->value);
    remove_entry(dict, entry);
    dict->used--;
    return item;
}

PyValue py_dict_clear(PyValue self) {
    PyDict *dict = AS_DICT(self);
    dict->length = dict->used = dict->capacity = dict->mask = 0;
    dict->entries = dict->last_entry = NULL;
    dict->buckets = no_buckets;
    dict->shift = 32;
    dict->last_key = ABSENT;
    return NONE;
}

OUT_OF_LINE PyDict *py_dict_new(void) {
    PyDict *dict = py_allocate(PY_HOLDS_WORDS, sizeof *dict);
    dict->type = &py_dict_class;
    py_dict_clear(object_value(dict));
    return dict;
}

long py_dict_contains(PyValue self, PyValue key) {
    return py_dict_find(AS_DICT(self), key) != NULL;
}

PyValue py_dict_get_item(PyValue self, PyValue key) {
    if (is_same(AS_DICT(self)->last_key, key))
        return AS_DICT(self)->last_entry->value;
    PyEntry *entry = py_dict_find(AS_DICT(self), key);
    if (!entry)
        py_raise_missing_key(key);
    return entry->value;
}

void py_dict_set_item(PyValue self, PyValue key, PyValue value) {
    if (value.tag == PY_ABSENT)
        py_dict_pop(self, key, value);
    else
        py_dict_store(AS_DICT(self), key, value);
}

PyValue py_dict_get(PyValue self, PyValue key, PyValue fallback) {
    PyEntry *entry = py_dict_find(AS_DICT(self), key);
    return entry ? entry->value : fallback.tag == PY_ABSENT ? NONE : fallback;
}
