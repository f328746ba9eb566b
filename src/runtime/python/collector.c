// The garbage collector: mark and sweep, which never moves an object.
//
// It marks what the module's variables, the registers and the stack point to, then what those
// objects point to, and so on. It cannot tell a pointer on the stack from an integer, so it keeps
// any object that a word there points into. Objects wait to be scanned on a stack of their own,
// and no structure is too deep for it.
#include "runtime.h"

typedef struct {
    unsigned long *start;
    int size, contents;
} Unscanned;

// A long array is scanned this many bytes at a time, which keeps the mark stack short.
enum { SCAN_STEP = 2048 };

static Unscanned *mark_stack, *mark_stack_top, *mark_stack_end;
static long has_mark_stack_overflowed;

OUT_OF_LINE static long grow_mark_stack(void) {
    long count = mark_stack_end - mark_stack, capacity = 2 * count + 256;
    Unscanned *larger =
        has_mark_stack_overflowed ? NULL : realloc(mark_stack, capacity * sizeof *larger);
    if (!larger) {
        has_mark_stack_overflowed = 1;
        return 0;
    }
    mark_stack = larger;
    mark_stack_top = larger + count;
    mark_stack_end = larger + capacity;
    return 1;
}

INLINE void scan_later(void *start, long size, long contents) {
    if (contents == PY_HOLDS_BYTES || (mark_stack_top == mark_stack_end && !grow_mark_stack()))
        return;
    Unscanned *entry = mark_stack_top++;
    entry->start = start;
    entry->size = size;
    entry->contents = contents;
}

// The large objects are sorted by address.
OUT_OF_LINE static void mark_large_object(unsigned long address) {
    for (long low = 0, high = py_heap.large_count; low < high;) {
        long middle = (low + high) >> 1;
        PyLargeObject *object = py_heap.large_objects[middle];
        if (address < (unsigned long)object->bytes) {
            high = middle;
        } else if (address >= (unsigned long)object->bytes + object->size) {
            low = middle + 1;
        } else {
            if (!object->is_marked)
                scan_later(object->bytes, object->size, object->contents);
            object->is_marked = 1;
            return;
        }
    }
}

INLINE void mark_in_heap(unsigned long address) {
    PyPage *page = *py_bucket_of(address);
    while (page != (PyPage *)(address & -PY_PAGE_SIZE)) {
        if (!page) {
            mark_large_object(address);
            return;
        }
        page = page->same_bucket;
    }
    // An address in the header wraps around to a huge index.
    unsigned long index = (address - (unsigned long)page->cells) * page->reciprocal >> 32;
    if (index >= (unsigned long)page->cell_count || page->marks[index])
        return;
    page->marks[index] = 1;
    page->marked_count++;
    scan_later(page->cells + index * page->cell_size, page->cell_size, page->contents);
}

static void scan_marked_objects(void) {
    unsigned long lowest = py_heap.lowest, extent = py_heap.highest - lowest;
    while (mark_stack_top > mark_stack) {
        Unscanned *entry = mark_stack_top - 1;
        unsigned long *word = entry->start, *end = (unsigned long *)((char *)word + entry->size);
        long holds_values = entry->contents == PY_HOLDS_VALUES;
        if (entry->size > SCAN_STEP) {
            entry->start = end = word + SCAN_STEP / 8;
            entry->size -= SCAN_STEP;
        } else {
            mark_stack_top = entry;
        }

        PyValue *value = (PyValue *)(holds_values ? word + 2 : end);
        for (; word < (unsigned long *)value; word++)
            if (*word - lowest < extent)
                mark_in_heap(*word);
        for (; value < (PyValue *)end; value++)
            if ((value->tag & PY_POINTER) && value->payload - lowest < extent)
                mark_in_heap(value->payload);
    }
}

// Compiled code may hold only a pointer just past an object's end, so that counts too.
OUT_OF_LINE static void mark_root(unsigned long address) {
    for (long before = 0; before <= 1; before++)
        if (address - before - py_heap.lowest < py_heap.highest - py_heap.lowest)
            mark_in_heap(address - before);
}

static void mark_roots_between(void *start, void *end) {
    for (unsigned long *word = start; word < (unsigned long *)end; word++)
        if (*word >= py_heap.lowest)
            mark_root(*word);
}

// Its frame lies below that of py_collect, where the registers are.
OUT_OF_LINE static void mark_roots(void) {
    mark_roots_between(__builtin_frame_address(0), py_heap.stack_bottom);
    mark_roots_between(&py_memory_error, &py_memory_error + 1);
    for (long i = 0; i < py_program->root_count; i++)
        mark_root(*py_program->roots[i]);
    mark_root((unsigned long)py_raised);
    mark_root((unsigned long)py_latest_class);
    mark_root(py_arguments.payload);
}

// Without memory for the mark stack, some marked objects were not scanned: scan them all again.
static void scan_everything_marked(void) {
    has_mark_stack_overflowed = 0;
    for (long i = 0; i < py_heap.page_count; i++) {
        PyPage *page = py_heap.pages[i];
        for (long index = 0; index < page->cell_count; index++) {
            if (page->marks[index])
                scan_later(page->cells + index * page->cell_size, page->cell_size, page->contents);
            scan_marked_objects();
        }
    }
    for (long i = 0; i < py_heap.large_count; i++) {
        PyLargeObject *object = py_heap.large_objects[i];
        if (object->is_marked)
            scan_later(object->bytes, object->size, object->contents);
        scan_marked_objects();
    }
}

// Shell's sort, by address.
static void sort_large_objects(void) {
    PyLargeObject **objects = py_heap.large_objects;
    for (long gap = py_heap.large_count; gap > 1;) {
        gap = gap / 3 | 1;
        for (long i = gap; i < py_heap.large_count; i++) {
            PyLargeObject *object = objects[i];
            long j = i;
            for (; j >= gap && objects[j - gap] > object; j -= gap)
                objects[j] = objects[j - gap];
            objects[j] = object;
        }
    }
}

static void clear_marks(void) {
    for (long i = 0; i < py_heap.page_count; i++) {
        PyPage *page = py_heap.pages[i];
        memset(page->marks, 0, page->cell_count);
        page->marked_count = 0;
    }
    for (long i = 0; i < py_heap.large_count; i++)
        py_heap.large_objects[i]->is_marked = 0;
}

// Gives each pool its pages that have free cells. An empty page can serve any pool.
static void sweep_pages(void) {
    memset(py_heap.pools, 0, sizeof py_heap.pools);
    py_heap.spare_pages = NULL;
    for (long i = py_heap.page_count - 1; i >= 0; i--) {
        PyPage *page = py_heap.pages[i];
        PyPage **list = &py_heap.pools[page->contents][page->pool].pages;
        py_heap.live_size += page->marked_count * page->cell_size;
        if (page->marked_count == 0) {
            page->cell_count = 0;
            list = &py_heap.spare_pages;
        } else if (page->marked_count == page->cell_count) {
            continue;
        }
        page->next = *list;
        *list = page;
    }
}

static void sweep_large_objects(void) {
    long kept = 0;
    for (long i = 0; i < py_heap.large_count; i++) {
        PyLargeObject *object = py_heap.large_objects[i];
        if (object->is_marked) {
            py_heap.large_objects[kept++] = object;
            py_heap.live_size += object->size;
        } else {
            py_heap.size -= sizeof *object + object->size;
            free(object);
        }
    }
    py_heap.large_count = kept;
}

OUT_OF_LINE void py_collect(void) {
    // Saves the callers' registers in this frame, where the scan of the stack finds them.
    __builtin_unwind_init();
    clear_marks();
    sort_large_objects();
    mark_roots();
    scan_marked_objects();
    while (has_mark_stack_overflowed)
        scan_everything_marked();
    py_heap.live_size = 0;
    sweep_pages();
    sweep_large_objects();
    py_heap.collections++;
}
