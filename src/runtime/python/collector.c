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
enum { SCAN_STEP = 2048, FIRST_CAPACITY = 256 };

// Whoever marks keeps the top of the stack in a variable, and hands it on.
static Unscanned first_mark_stack[FIRST_CAPACITY];
static Unscanned *mark_stack = first_mark_stack,
                 *mark_stack_end = first_mark_stack + FIRST_CAPACITY;
static long has_mark_stack_overflowed;

// The stack is full. Without memory for a larger one, its top entry is dropped.
RARE static Unscanned *make_room_on_mark_stack(void) {
    long count = mark_stack_end - mark_stack;
    Unscanned *larger = has_mark_stack_overflowed ? NULL : malloc(2 * count * sizeof *larger);
    if (!larger) {
        has_mark_stack_overflowed = 1;
        return mark_stack_end - 1;
    }
    memcpy(larger, mark_stack, count * sizeof *larger);
    if (mark_stack != first_mark_stack)
        free(mark_stack);
    mark_stack = larger;
    mark_stack_end = larger + 2 * count;
    return larger + count;
}

INLINE Unscanned *scan_later(Unscanned *top, void *start, long size, long contents) {
    if (top == mark_stack_end)
        top = make_room_on_mark_stack();
    top->start = start;
    top->size = size;
    top->contents = contents;
    return top + 1;
}

// The large objects are sorted by address.
RARE static Unscanned *mark_large_object(Unscanned *top, unsigned long address) {
    for (long low = 0, high = py_heap.large_count; low < high;) {
        long middle = (low + high) >> 1;
        PyLargeObject *object = py_heap.large_objects[middle];
        if (address < (unsigned long)object->bytes) {
            high = middle;
        } else if (address >= (unsigned long)object->bytes + object->size) {
            low = middle + 1;
        } else {
            if (!object->is_marked && object->contents != PY_HOLDS_BYTES)
                top = scan_later(top, object->bytes, object->size, object->contents);
            object->is_marked = 1;
            break;
        }
    }
    return top;
}

INLINE Unscanned *mark_in_heap(Unscanned *top, unsigned long address) {
    PyPage *page = *py_bucket_of(address);
    while (page != (PyPage *)(address & -PY_PAGE_SIZE)) {
        if (!page)
            return mark_large_object(top, address);
        page = page->same_bucket;
    }
    // An address in the header wraps around to a huge index.
    char *cells = page->cells;
    unsigned long index = (address - (unsigned long)cells) * page->reciprocal >> 32;
    if (index >= (unsigned long)page->cell_count || page->marks[index])
        return top;
    long contents = page->contents, size = page->cell_size;
    page->marks[index] = 1;
    page->marked_count++;
    return contents == PY_HOLDS_BYTES ? top : scan_later(top, cells + index * size, size, contents);
}

// Long arrays are often all numbers. `count` is a multiple of four.
INLINE long has_no_pointers(PyValue *value, long count) {
    for (PyValue *end = value + count; value < end; value += 4)
        if ((value[0].tag | value[1].tag | value[2].tag | value[3].tag) & PY_POINTER)
            return 0;
    return 1;
}

// Empties the mark stack.
OUT_OF_LINE static void scan_marked_objects(Unscanned *top) {
    unsigned long lowest = py_heap.lowest, extent = py_heap.highest - lowest;
    // Most objects start with a class, and mostly the same one.
    unsigned long last_word = 0;
    while (top > mark_stack) {
        unsigned long *word = (--top)->start;
        long size = top->size, holds_values = top->contents == PY_HOLDS_VALUES;
        if (size > SCAN_STEP) {
            top->start += SCAN_STEP / sizeof *word;
            top++->size -= size = SCAN_STEP;
            if (holds_values && has_no_pointers((PyValue *)word, SCAN_STEP / sizeof(PyValue)))
                continue;
        }
        PyValue *end = (PyValue *)((char *)word + size);
        PyValue *value = holds_values ? (PyValue *)word + 1 : end;
        do {
            if (*word - lowest < extent && *word != last_word)
                top = mark_in_heap(top, last_word = *word);
        } while (++word < (unsigned long *)value);
        for (; value < end; value++)
            if ((value->tag & PY_POINTER) && value->payload - lowest < extent)
                top = mark_in_heap(top, value->payload);
    }
}

// Compiled code may hold only a pointer just past an object's end, so that counts too.
OUT_OF_LINE static void mark_root(unsigned long address) {
    for (long before = 0; before <= 1; before++)
        if (address - before - py_heap.lowest < py_heap.highest - py_heap.lowest)
            scan_marked_objects(mark_in_heap(mark_stack, address - before));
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
    mark_root((unsigned long)py_last_hashed.tuple);
}

OUT_OF_LINE static void scan_again(void *start, long size, long contents) {
    if (contents != PY_HOLDS_BYTES)
        scan_marked_objects(scan_later(mark_stack, start, size, contents));
}

// Without memory for the mark stack, some marked objects were not scanned: scan them all again.
static void scan_everything_marked(void) {
    has_mark_stack_overflowed = 0;
    for (long i = 0; i < py_heap.page_count; i++) {
        PyPage *page = py_heap.pages[i];
        for (long index = 0; index < page->cell_count; index++)
            if (page->marks[index])
                scan_again(page->cells + index * page->cell_size, page->cell_size, page->contents);
    }
    for (long i = 0; i < py_heap.large_count; i++) {
        PyLargeObject *object = py_heap.large_objects[i];
        if (object->is_marked)
            scan_again(object->bytes, object->size, object->contents);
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

// Gives each pool its pages that have enough free cells to be worth a search. An empty page can
// serve any pool.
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
        } else if (page->marked_count > page->cell_count >> !py_heap.is_short_of_memory) {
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
            object->index = kept;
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
    while (has_mark_stack_overflowed)
        scan_everything_marked();
    py_heap.live_size = 0;
    sweep_pages();
    long small_size = py_heap.live_size;
    sweep_large_objects();
    py_heap.marking_work = small_size + (py_heap.live_size - small_size) / 4;
    py_heap.collections++;
}
