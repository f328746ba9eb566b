// Stable sorting. Stretches of 32 to 64 items are sorted by binary insertion, then merged in pairs.
// A short list gets the very comparisons that CPython makes, so a failing one fails the same way.
//
// What is sorted is records, each a key's address and its rank: an integer that orders as the key
// does, such as a string's first bytes. Only equal ranks need the keys themselves.
#include "runtime.h"

typedef struct {
    long rank;
    PyValue *key;
} SortRecord;

// What equal ranks mean.
enum { TIES_ARE_EQUAL, TIES_NEED_KEYS };

static long rank_of_string(PyString *string) {
    unsigned long rank = 0;
    for (long i = 0; i < 7; i++)
        rank = rank << 8 | (i < string->size ? (unsigned char)string->bytes[i] : 0);
    return rank;
}

// A float's bits order as its magnitude does.
static long rank_of_float(double number) {
    long bits = float_value(number).payload;
    return bits < 0 ? -(bits & LONG_MAX) : bits;
}

// A tuple or a list ranks as its first item.
static PyValue leading_part(PyValue key) {
    return is_sequence(key) && length_of(key) > 0 ? items_of(key)[0] : key;
}

static long rank_keys(SortRecord *records, PyValue *keys, long count) {
    long key_tags = 0, part_tags = 0, are_floats_exact = 1;
    for (long i = 0; i < count; i++) {
        PyValue part = leading_part(keys[i]);
        key_tags |= keys[i].tag;
        part_tags |= part.tag;
        if (part.tag == PY_FLOAT ? as_float(part) != as_float(part)
                                 : magnitude_of(part.payload) >> 53 != 0)
            are_floats_exact = 0;
    }
    if (key_tags != part_tags && key_tags != PY_LIST && key_tags != PY_OBJECT)
        part_tags = PY_OBJECT;
    long are_integers = !(part_tags & ~PY_INTEGRAL),
         are_numbers = !(part_tags & ~PY_NUMBER) && are_floats_exact;
    for (long i = 0; i < count; i++) {
        PyValue part = leading_part(keys[i]);
        records[i].key = keys + i;
        records[i].rank = are_integers             ? part.payload
                          : are_numbers            ? rank_of_float(as_real(part))
                          : part_tags == PY_STRING ? rank_of_string(AS_STRING(part))
                                                   : 0;
    }
    return (are_integers || are_numbers) && key_tags == part_tags ? TIES_ARE_EQUAL : TIES_NEED_KEYS;
}

INLINE long sorts_before(SortRecord *left, SortRecord *right, long ties) {
    return left->rank < right->rank || (left->rank == right->rank && ties == TIES_NEED_KEYS &&
                                        py_less(*left->key, *right->key));
}

// Takes the stretch at the front that is already in order, turning it round if it strictly falls.
static SortRecord *end_of_ordered(SortRecord *start, SortRecord *end, long ties) {
    long is_falling = sorts_before(start + 1, start, ties);
    SortRecord *next = start + 2;
    while (next < end && sorts_before(next, next - 1, ties) == is_falling)
        next++;
    for (SortRecord *low = start, *high = next - 1; is_falling && low < high; low++, high--) {
        SortRecord record = *low;
        *low = *high;
        *high = record;
    }
    return next;
}

static void sort_by_insertion(SortRecord *start, SortRecord *end, long ties) {
    for (SortRecord *next = end_of_ordered(start, end, ties); next < end; next++) {
        long low = 0, high = next - start;
        while (low < high) {
            long middle = (low + high) >> 1;
            if (sorts_before(next, start + middle, ties))
                high = middle;
            else
                low = middle + 1;
        }
        SortRecord record = *next, *place = start + low;
        for (SortRecord *to = next; to > place; to--)
            to[0] = to[-1];
        *place = record;
    }
}

// The left half moves aside, and the merged records fill in from the front.
static void merge_halves(SortRecord *to, SortRecord *right, SortRecord *end, SortRecord *left,
                         long ties) {
    SortRecord *left_end = left + (right - to);
    memcpy(left, to, (right - to) * sizeof *to);
    for (;;) {
        if (sorts_before(right, left, ties)) {
            *to++ = *right++;
            if (right == end)
                break;
        } else {
            *to++ = *left++;
            if (left == left_end)
                return;
        }
    }
    memcpy(to, left, (left_end - left) * sizeof *to);
}

static void sort_records(SortRecord *start, long count, SortRecord *spare, long ties) {
    if (count < 64) {
        sort_by_insertion(start, start + count, ties);
        return;
    }
    SortRecord *middle = start + count / 2;
    sort_records(start, count / 2, spare, ties);
    sort_records(middle, count - count / 2, spare, ties);
    if (sorts_before(middle, middle - 1, ties))
        merge_halves(start, middle, start + count, spare, ties);
}

// Sorts a list that nothing else can reach.
static void sort_private_list(PyList *list, PyValue key, PyValue reverse) {
    long count = list->length, is_reversed = index_or(reverse, 0) != 0;
    PyValue *keys = list->items;
    if (is_given(key)) {
        keys = py_values_new(count);
        for (long i = 0; i < count; i++)
            keys[i] = py_call_one(key, list->items[i]);
    }
    if (count < 2)
        return;
    // Reversing before and after keeps equal items in their first order.
    if (is_reversed)
        py_reverse_values(list->items, count);
    if (is_reversed && is_given(key))
        py_reverse_values(keys, count);

    SortRecord *records = py_allocate_slowly(PY_HOLDS_BYTES, (count + count / 2) * sizeof *records);
    sort_records(records, count, records + count, rank_keys(records, keys, count));
    PyValue *sorted = py_values_new(count), *items = list->items;
    for (long i = 0; i < count; i++)
        sorted[i] = items[records[i].key - keys];
    if (is_reversed)
        py_reverse_values(sorted, count);
    list->items = sorted;
    list->capacity = count;
}

PyValue py_sorted(PyValue iterable, PyValue key, PyValue reverse) {
    PyValue list = py_list(iterable);
    sort_private_list(AS_LIST(list), key, reverse);
    return list;
}

typedef struct {
    PyList list;
    PyValue key, reverse;
} SortJob;

static void run_sort_job(void *context) {
    SortJob *job = context;
    sort_private_list(&job->list, job->key, job->reverse);
}

// As in CPython, the list looks empty while it is being sorted, and has its items back whatever
// happens.
PyValue py_list_sort(PyValue self, PyValue key, PyValue reverse) {
    SortJob job = {*AS_LIST(self), key, reverse};
    py_list_clear(self);
    PyInstance *exception = py_try(run_sort_job, &job);
    long was_changed = AS_LIST(self)->items != NULL;
    *AS_LIST(self) = job.list;
    if (exception)
        py_reraise(exception);
    if (was_changed)
        py_value_error("list modified during sort");
    return NONE;
}
