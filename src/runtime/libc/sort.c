// Sorting and searching arrays. Like glibc's, this `qsort` is a merge sort, so it keeps equal
// elements in order and makes the same comparisons.
#include "libc.h"

typedef int (*Comparison)(const void *, const void *);

static void copy_element(char *to, const char *from, size_t size) {
    if (size == sizeof(int))
        *(int *)to = *(const int *)from;
    else if (size == sizeof(Word))
        WORD_AT(to) = WORD_AT(from);
    else
        memcpy(to, from, size);
}

static void merge_sort(char *base, size_t count, size_t size, Comparison compare, char *spare) {
    char *left = base, *middle = base + count / 2 * size;
    char *right = middle, *end = base + count * size;
    if (count >= 4)
        merge_sort(left, count / 2, size, compare, spare);
    if (count >= 3)
        merge_sort(right, count - count / 2, size, compare, spare);

    char *merged = spare;
    for (; left < middle && right < end; merged += size) {
        if (compare(left, right) <= 0) {
            copy_element(merged, left, size);
            left += size;
        } else {
            copy_element(merged, right, size);
            right += size;
        }
    }
    // What remains on the right is already in place; what remains on the left goes last.
    for (; left < middle; left += size, merged += size)
        copy_element(merged, left, size);
    memcpy(base, spare, merged - spare);
}

// Shell's sort needs no spare memory.
static void sort_in_place(char *base, size_t count, size_t size, Comparison compare) {
    for (size_t gap = count / 2; gap > 0; gap = gap == 2 ? 1 : gap * 5 / 11) {
        for (size_t i = gap; i < count; i++) {
            for (size_t j = i; j >= gap; j -= gap) {
                char *a = base + (j - gap) * size, *b = base + j * size;
                if (compare(a, b) <= 0)
                    break;
                for (size_t k = 0; k < size; k++) {
                    char byte = a[k];
                    a[k] = b[k];
                    b[k] = byte;
                }
            }
        }
    }
}

void qsort(void *base, size_t count, size_t size, Comparison compare) {
    if (count < 2)
        return;
    char *spare = malloc(count * size);
    if (spare)
        merge_sort(base, count, size, compare, spare);
    else
        sort_in_place(base, count, size, compare);
    free(spare);
}

void *bsearch(const void *key, const void *base, size_t count, size_t size, Comparison compare) {
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = (low + high) / 2;
        char *element = (char *)base + middle * size;
        int order = compare(key, element);
        if (order == 0)
            return element;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}
