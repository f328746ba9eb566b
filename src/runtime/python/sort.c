// Stable sorting. Short stretches are sorted by insertion, then merged in pairs.
//
// What is sorted is records, each a key's address and its rank: an integer that orders as one piece
// of the key does, such as a tuple's first item or a string's first bytes. Records of equal rank
// are then ranked by their next piece. Keys that cannot be ranked are compared, and a short list
// gets the very comparisons that CPython makes, so a failing one fails the same way.
#include "runtime.h"

typedef struct {
    long rank;
    PyValue *key;
} SortRecord;

// `item` is a position in a tuple or a list, and `offset` one in a string.
typedef struct {
    long item, offset;
} Piece;

enum { WHOLE_KEY = -1, PIECE_BYTES = 7, DEEPEST_PIECE = 64, SHORT_STRETCH = 16, LONG_STRETCH = 64 };

// Seven bytes, and then how many are left: at most eight, which means that a next piece follows.
INLINE long rank_of_string(PyString *string, long offset) {
    long left = string->size - offset;
    unsigned long word = WORD_AT(string->bytes + offset);
    return left > PIECE_BYTES ? py_reverse_bytes(first_bytes(word, PIECE_BYTES)) >> 1 | 8
                              : py_reverse_bytes(first_bytes(word, left)) >> 1 | left;
}

// A float's bits order as its magnitude does.
INLINE long rank_of_float(double number) {
    long bits = float_value(number).payload;
    return bits < 0 ? -(bits & LONG_MAX) : bits;
}

// PY_ABSENT unless the key is a sequence like `model`, and long enough.
OUT_OF_LINE static PyValue item_of_key(PyValue *key, long item, PyValue *model) {
    return key->tag == model->tag && is_sequence(*key) && item < length_of(*key)
               ? items_of(*key)[item]
               : ABSENT;
}

INLINE PyValue piece_of_key(PyValue *key, Piece piece, PyValue *model) {
    return piece.item == WHOLE_KEY ? *key : item_of_key(key, piece.item, model);
}

// Ranks by a piece that is a number in every key, or a string in every key. Returns the tag that
// they were ranked as, or PY_ABSENT.
OUT_OF_LINE static long rank_records(SortRecord *start, SortRecord *end, Piece piece) {
    PyValue *model = start->key;
    long tag = piece_of_key(model, piece, model).tag;
    for (SortRecord *record = start; record < end; record++) {
        PyValue value = piece_of_key(record->key, piece, model);
        if (tag == PY_STRING && value.tag == PY_STRING) {
            record->rank = rank_of_string(AS_STRING(value), piece.offset);
        } else if (!(tag & PY_NUMBER) || !(value.tag & PY_NUMBER)) {
            return PY_ABSENT;
        } else if (tag != PY_FLOAT && value.tag != PY_FLOAT) {
            record->rank = value.payload;
        } else if (tag != PY_FLOAT) {
            tag = PY_FLOAT;
            record = start - 1;
        } else if (value.tag == PY_FLOAT ? as_float(value) == as_float(value)
                                         : magnitude_of(value.payload) >> 53 == 0) {
            record->rank = rank_of_float(as_real(value));
        } else {
            return PY_ABSENT;
        }
    }
    return tag;
}

INLINE long sorts_before(SortRecord *left, SortRecord *right, long by_keys) {
    return by_keys ? py_less(*left->key, *right->key) : left->rank < right->rank;
}

// Takes the stretch at the front that is already in order, turning it round if it strictly falls.
static SortRecord *end_of_ordered(SortRecord *start, SortRecord *end) {
    long is_falling = sorts_before(start + 1, start, 1);
    SortRecord *next = start + 2;
    while (next < end && sorts_before(next, next - 1, 1) == is_falling)
        next++;
    for (SortRecord *low = start, *high = next - 1; is_falling && low < high; low++, high--) {
        SortRecord record = *low;
        *low = *high;
        *high = record;
    }
    return next;
}

// Comparing keys is slow, so a binary search finds each one's place.
static void insert_by_keys(SortRecord *start, SortRecord *end) {
    for (SortRecord *next = end_of_ordered(start, end); next < end; next++) {
        long low = 0, high = next - start;
        while (low < high) {
            long middle = (low + high) >> 1;
            if (sorts_before(next, start + middle, 1))
                high = middle;
            else
                low = middle + 1;
        }
        PyValue *key = next->key;
        for (SortRecord *to = next; to > start + low; to--)
            to[0].key = to[-1].key;
        start[low].key = key;
    }
}

INLINE void insert_by_rank(SortRecord *start, SortRecord *end) {
    for (SortRecord *next = start + 1; next < end; next++) {
        SortRecord record = *next, *to = next;
        for (; to > start && record.rank < to[-1].rank; to--)
            to[0] = to[-1];
        *to = record;
    }
}

// The left half moves aside, and the merged records fill in from the front.
INLINE void merge_halves(SortRecord *to, SortRecord *right, SortRecord *end, SortRecord *left,
                         long by_keys) {
    if (!sorts_before(right, right - 1, by_keys))
        return;
    SortRecord *left_end = left + (right - to);
    memcpy(left, to, (right - to) * sizeof *to);
    for (;;) {
        if (sorts_before(right, left, by_keys)) {
            *to++ = *right++;
            if (right == end)
                break;
        } else {
            *to++ = *left++;
            if (left == left_end)
                return;
        }
    }
    while (left < left_end)
        *to++ = *left++;
}

OUT_OF_LINE static void sort_by_keys(SortRecord *start, SortRecord *end, SortRecord *spare) {
    if (end - start < LONG_STRETCH) {
        insert_by_keys(start, end);
        return;
    }
    SortRecord *middle = start + ((end - start) >> 1);
    sort_by_keys(start, middle, spare);
    sort_by_keys(middle, end, spare);
    merge_halves(start, middle, end, spare, 1);
}

OUT_OF_LINE static void sort_by_rank(SortRecord *start, SortRecord *end, SortRecord *spare) {
    if (end - start <= SHORT_STRETCH) {
        insert_by_rank(start, end);
        return;
    }
    SortRecord *middle = start + ((end - start) >> 1);
    sort_by_rank(start, middle, spare);
    sort_by_rank(middle, end, spare);
    merge_halves(start, middle, end, spare, 0);
}

// The keys, of which there are several, agree before `piece`.
OUT_OF_LINE static void sort_records(SortRecord *start, SortRecord *end, SortRecord *spare,
                                     Piece piece) {
    long tag = piece.item + piece.offset < DEEPEST_PIECE ? rank_records(start, end, piece) : 0;
    if (tag == PY_ABSENT) {
        sort_by_keys(start, end, spare);
        return;
    }
    sort_by_rank(start, end, spare);
    if (tag != PY_STRING && piece.item == WHOLE_KEY)
        return;
    for (SortRecord *first = start, *next; first < end; first = next) {
        for (next = first + 1; next < end && next->rank == first->rank;)
            next++;
        if (next == first + 1)
            continue;
        if (tag == PY_STRING && (first->rank & 8))
            sort_records(first, next, spare, (Piece){piece.item, piece.offset + PIECE_BYTES});
        else if (piece.item != WHOLE_KEY)
            sort_records(first, next, spare, (Piece){piece.item + 1, 0});
    }
}

// Whether the keys are sequences of numbers and strings, with the same types in the same places.
static long have_one_shape(PyValue *keys, long count) {
    for (long item = 0; item < length_of(*keys); item++) {
        long tag = items_of(*keys)[item].tag;
        for (long i = 0; i < count; i++)
            if (!(item_of_key(keys + i, item, keys).tag & tag & (PY_NUMBER | PY_STRING)))
                return 0;
    }
    return 1;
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

    SortRecord *records = py_allocate(PY_HOLDS_BYTES, (count + count / 2) * sizeof *records);
    SortRecord *end = records + count;
    for (long i = 0; i < count; i++)
        records[i].key = keys + i;
    // Sorting ties apart would change which comparison fails first.
    if (is_sequence(*keys) && count < LONG_STRETCH && !have_one_shape(keys, count))
        sort_by_keys(records, end, end);
    else
        sort_records(records, end, end, (Piece){is_sequence(*keys) ? 0 : WHOLE_KEY, 0});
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
OUT_OF_LINE PyValue py_list_sort(PyValue self, PyValue key, PyValue reverse) {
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
