// Finding room for new objects.
//
// Each pool hands out a run of free cells by moving a pointer. When the run ends, the marks of the
// last collection show where the next one is, so there is no sweep of small objects and no free
// list. A collection starts once the program has allocated about as much as the last one kept.
#include "runtime.h"

enum {
    MEGABYTE = 1024 * 1024,
    SMALLEST_BUDGET = 4 * MEGABYTE,
    // The same on every target. The virtual CPU's 256 MB also hold the stack and the mark stack.
    HEAP_LIMIT = 224 * MEGABYTE,
    // Lets a program handle MemoryError while it still holds all its memory.
    HEAP_RESERVE = 4 * MEGABYTE,
    // Leaves room for malloc's header, so that aligned pages lie side by side.
    PAGE_BYTES = PY_PAGE_SIZE - 16,
};

PyHeap py_heap;
long py_collect_always;

static long allocated_since_collection;
static long is_using_reserve;
// Held back from `malloc`, in case that runs out before the limit does.
static void *reserved_memory;

// Of the pools after those for multiples of 16.
static const short medium_cell_sizes[] = {320, 384, 512, 672, 896, 1152, 1616, PY_LARGEST_CELL};

static void collect_garbage(void) {
    py_collect();
    allocated_since_collection = 0;
    if (py_heap.live_size < HEAP_LIMIT / 2)
        is_using_reserve = 0;
    if (!is_using_reserve && !reserved_memory && py_heap.size > HEAP_LIMIT / 8)
        reserved_memory = malloc(HEAP_RESERVE);
}

static long is_collection_due(void) {
    long live = py_heap.live_size;
    long budget = SMALLEST_BUDGET + (live < 16 * MEGABYTE ? 2 * live : live + 16 * MEGABYTE);
    return py_collect_always || allocated_since_collection > budget;
}

// Memory for the heap, recorded at the end of `*table`, which doubles as needed. NULL if none is
// left.
static void *acquire_memory(long alignment, long size, void ***table, long *count) {
    if (py_heap.size + size > HEAP_LIMIT + is_using_reserve * HEAP_RESERVE)
        return NULL;
    if ((*count & (*count - 1)) == 0) {
        void **larger = realloc(*table, (2 * *count + 1) * sizeof *larger);
        if (!larger)
            return NULL;
        *table = larger;
    }
    char *memory = aligned_alloc(alignment, size);
    if (!memory)
        return NULL;
    (*table)[(*count)++] = memory;
    py_heap.size += size;
    if (py_heap.lowest == 0 || (unsigned long)memory < py_heap.lowest)
        py_heap.lowest = (unsigned long)memory;
    if ((unsigned long)memory + size > py_heap.highest)
        py_heap.highest = (unsigned long)memory + size;
    return memory;
}

static PyPage *acquire_page(void) {
    PyPage *page = py_heap.spare_pages;
    if (page) {
        py_heap.spare_pages = page->next;
        return page;
    }
    page = acquire_memory(PY_PAGE_SIZE, PAGE_BYTES, (void ***)&py_heap.pages, &py_heap.page_count);
    if (page) {
        PyPage **bucket = py_bucket_of((unsigned long)page);
        page->same_bucket = *bucket;
        *bucket = page;
    }
    return page;
}

static void release_spare_pages(void) {
    long kept = 0;
    for (long i = 0; i < py_heap.page_count; i++) {
        PyPage *page = py_heap.pages[i];
        if (page->cell_count > 0) {
            py_heap.pages[kept++] = page;
            continue;
        }
        PyPage **link = py_bucket_of((unsigned long)page);
        while (*link != page)
            link = &(*link)->same_bucket;
        *link = page->same_bucket;
        py_heap.size -= PAGE_BYTES;
        free(page);
    }
    py_heap.page_count = kept;
    py_heap.spare_pages = NULL;
}

static void divide_page(PyPage *page, long contents, long pool, long cell_size) {
    page->cell_count = (PAGE_BYTES - sizeof *page) / (cell_size + 1);
    page->cell_size = cell_size;
    page->cells = (char *)page + PAGE_BYTES - page->cell_count * cell_size;
    page->reciprocal = (1L << 32) / cell_size + 1;
    page->contents = contents;
    page->pool = pool;
    page->marked_count = 0;
    page->next = NULL;
}

static long find_run(PyPool *pool) {
    for (PyPage *page; (page = pool->pages); pool->pages = page->next, pool->position = 0) {
        long start = pool->position, end = page->cell_count;
        if (page->marked_count > 0) {
            while (start < end && page->marks[start])
                start++;
            for (end = start; end < page->cell_count && !page->marks[end];)
                end++;
        }
        if (start < end) {
            pool->position = py_collect_always ? start + 1 : end;
            pool->next = page->cells + start * page->cell_size;
            pool->end = page->cells + pool->position * page->cell_size;
            allocated_since_collection += pool->end - pool->next;
            return 1;
        }
    }
    return 0;
}

static void *allocate_cell(long contents, long size) {
    long index = (size + 15) / 16, cell_size = index * 16;
    if (size > PY_SMALL_CELL) {
        index = 0;
        while ((cell_size = medium_cell_sizes[index]) < size)
            index++;
        index += PY_SMALL_CELL / 16 + 1;
    }
    PyPool *pool = &py_heap.pools[contents][index];
    while (pool->next == pool->end && !find_run(pool)) {
        if (!(pool->pages = acquire_page()))
            return NULL;
        divide_page(pool->pages, contents, index, cell_size);
    }
    pool->next += cell_size;
    return pool->next - cell_size;
}

static void *allocate_large(long contents, long size) {
    // A word to spare, for those who read by words.
    size = (size + 8 + 15) & -16;
    PyLargeObject *object = acquire_memory(16, sizeof *object + size,
                                           (void ***)&py_heap.large_objects, &py_heap.large_count);
    if (!object)
        return NULL;
    object->size = size;
    object->contents = contents;
    allocated_since_collection += size;
    return object->bytes;
}

static void *try_allocate(long contents, long size) {
    return size <= PY_LARGEST_CELL ? allocate_cell(contents, size) : allocate_large(contents, size);
}

OUT_OF_LINE void *py_allocate_slowly(long contents, unsigned long size) {
    if (size > HEAP_LIMIT)
        py_raise_memory();
    if (is_collection_due())
        collect_garbage();
    void *memory = try_allocate(contents, size);
    if (memory)
        return memory;

    collect_garbage();
    release_spare_pages();
    // With the heap this full, going on would be little but collecting.
    if (py_heap.live_size < HEAP_LIMIT / 8 * 7 && (memory = try_allocate(contents, size)))
        return memory;
    is_using_reserve = 1;
    free(reserved_memory);
    reserved_memory = NULL;
    py_raise_memory();
}

PyValue *py_values_new(long count) {
    if (count > HEAP_LIMIT)
        py_raise_memory();
    return count == 0 ? NULL : py_allocate(PY_HOLDS_VALUES, count * sizeof(PyValue));
}
