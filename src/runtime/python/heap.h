// The heap, as the allocator and the collector see it.
//
// A small object is a cell in a page. A page's cells have one size and one kind of contents, and
// its header holds their marks. A large object comes from `malloc`, with a header of its own.
#ifndef PY_HEAP_H
#define PY_HEAP_H

#include "objects.h"

// What the collector looks for in an object. None needs clearing when it is new: whatever looks
// like a pointer is checked against the heap's own tables.
enum {
    PY_HOLDS_BYTES,  // no pointers
    PY_HOLDS_WORDS,  // any word may be a pointer
    PY_HOLDS_VALUES, // two such words, then PyValues, whose tags say which are pointers
    PY_CONTENT_KINDS,
};

enum {
    PY_PAGE_SIZE = 16 * 1024,
    PY_PAGE_BUCKETS = 4096,
    PY_SMALL_CELL = 256, // up to here, there is a pool for every multiple of 16
    PY_LARGEST_CELL = 2048,
    PY_POOLS = 25,
};

typedef struct PyPage {
    struct PyPage *same_bucket;
    struct PyPage *next; // in its pool, or among the spare pages
    char *cells;
    long cell_size, cell_count; // a spare page has no cells
    long reciprocal;            // 2^32 / cell_size, rounded up
    long contents, pool;
    long marked_count;
    char marks[]; // between collections, the cells that were in use at the last one
} PyPage;

typedef struct {
    int size, contents, is_marked;
    int index; // among the heap's large objects
    char bytes[];
} PyLargeObject;

// The cells of one size and kind. Generated code takes them from the run, as py_allocate does.
typedef struct {
    char *next, *end; // a run of free cells
    PyPage *pages;    // those with free cells, the run's first
    long position;    // the cell of that page at which to look for the next run
} PyPool;

typedef struct {
    PyPool pools[PY_CONTENT_KINDS][PY_POOLS];
    PyPage *buckets[PY_PAGE_BUCKETS]; // every page, by its address
    PyPage **pages;
    PyLargeObject **large_objects;
    long page_count, large_count;
    PyPage *spare_pages;
    unsigned long lowest, highest; // no object lies outside these addresses
    long size;                     // of all pages and large objects
    long live_size;                // of what the last collection kept
    long marking_work;             // what that cost, as so many bytes of small objects
    long is_short_of_memory;
    long collections;
    long *stack_bottom;
} PyHeap;

extern PyHeap py_heap;

// What py_allocate does when the run has ended, or the object is not small.
__attribute__((cold)) void *py_allocate_slowly(long contents, unsigned long size);
// py_allocate as a call, for where speed does not matter.
void *py_allocate_any(long contents, unsigned long size);
__attribute__((nothrow)) void py_collect(void);

static inline PyPage **py_bucket_of(unsigned long address) {
    return &py_heap.buckets[address / PY_PAGE_SIZE % PY_PAGE_BUCKETS];
}

// `size` is not 0. The memory is not cleared.
__attribute__((always_inline)) static inline void *py_allocate(long contents, unsigned long size) {
    if (size <= PY_SMALL_CELL) {
        unsigned long cell_size = (size + 15) & -16;
        PyPool *pool =
            (PyPool *)((char *)py_heap.pools[contents] + cell_size * (sizeof *pool / 16));
        char *cell = pool->next;
        if (cell < pool->end) {
            pool->next = cell + cell_size;
            return cell;
        }
    }
    return py_allocate_slowly(contents, size);
}

#endif
