// Finding room for new objects.
//
// Each pool hands out a run of free cells by moving a pointer. When the run ends, the marks of the
// last collection show where the next one is, so there is no sweep of small objects and no free
// list. Before the heap grows, a collection starts if the program has used up the budget that the
// last one set.
#include "runtime.h"

enum {
    MEGABYTE = 1024 * 1024,
    SMALLEST_BUDGET = MEGABYTE / 2,
    // The same on every target. The virtual CPU's 256 MB also hold the stack and the mark stack.
    HEAP_LIMIT = 224 * MEGABYTE,
    // Lets a program handle MemoryError while it still holds all its memory.
    HEAP_RESERVE = 4 * MEGABYTE,
    // Leaves room for malloc's header, so that aligned pages lie side by side.
    PAGE_BYTES = PY_PAGE_SIZE - 16,
};

PyHeap py_heap;
long py_collect_always;

static long allocated_since_collection, allocated_before_collection;
static long budget = SMALLEST_BUDGET;
static long is_using_reserve;
// Held back from `malloc`, in case that runs out before the limit does.
static void *reserved_memory;

// Of the pools after those for multiples of 16.
static const short medium_cell_sizes[] = {320, 384, 512, 672, 896, 1152, 1616, PY_LARGEST_CELL};

// A small budget means many collections. A large one means fresh memory, which takes the host about
// as long to map as it takes the collector to mark. The sum of the two is least at the geometric
// mean of what is marked each time and what is allocated in all.
static long next_budget(void) {
    long balanced = __builtin_sqrt((double)py_heap.marking_work * allocated_before_collection);
    return SMALLEST_BUDGET + (balanced < 2 * py_heap.live_size ? balanced : 2 * py_heap.live_size);
}

static void collect_garbage(void) {
    py_collect();
    allocated_before_collection += allocated_since_collection;
    allocated_since_collection = 0;
    budget = next_budget();
    if (py_heap.live_size < HEAP_LIMIT / 2)
        is_using_reserve = 0;
    if (!is_using_reserve && !reserved_memory && py_heap.size > HEAP_LIMIT / 8)
        reserved_memory = malloc(HEAP_RESERVE);
}

static long is_collection_due(void) {
    return py_collect_always || allocated_since_collection > budget;
}

static long has_room_for(long size) {
    return py_heap.size + size <= HEAP_LIMIT + is_using_reserve * HEAP_RESERVE;
}

static void note_addresses(void *memory, long size) {
    if (py_heap.lowest == 0 || (unsigned long)memory < py_heap.lowest)
        py_heap.lowest = (unsigned long)memory;
    if ((unsigned long)memory + size > py_heap.highest)
        py_heap.highest = (unsigned long)memory + size;
}

// Memory for the heap, recorded at the end of `*table`, which doubles as needed. NULL if none is
// left.
static void *acquire_memory(long alignment, long size, void ***table, long *count) {
    if (!has_room_for(size))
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
    note_addresses(memory, size);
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

// Takes the first cell of the pool's next run; NULL if its pages have none.
INLINE char *start_run(PyPool *pool, long cell_size) {
    for (PyPage *page; (page = pool->pages); pool->pages = page->next, pool->position = 0) {
        char *marks = page->marks, *start = marks + pool->position, *end = marks + page->cell_count;
        if (page->marked_count > 0) {
            while (start < end && *start)
                start++;
            char *marked = (char *)py_scan(start, end, EVERY_BYTE, 1);
            end = marked < end ? marked : end;
        }
        if (start < end) {
            long count = py_collect_always ? 1 : end - start;
            char *cell = page->cells + (start - marks) * cell_size;
            pool->position = start - marks + count;
            pool->next = cell + cell_size;
            pool->end = cell + count * cell_size;
            allocated_since_collection += count * cell_size;
            return cell;
        }
    }
    return NULL;
}

INLINE long pool_for(long size, long *cell_size) {
    *cell_size = (size + 15) & -16;
    if (size <= PY_SMALL_CELL)
        return *cell_size >> 4;
    long index = 0;
    while ((*cell_size = medium_cell_sizes[index]) < size)
        index++;
    return PY_SMALL_CELL / 16 + 1 + index;
}

// NULL if the pool's pages are full.
INLINE void *take_cell(long contents, long size) {
    long cell_size;
    PyPool *pool = &py_heap.pools[contents][pool_for(size, &cell_size)];
    if (pool->next == pool->end)
        return start_run(pool, cell_size);
    pool->next += cell_size;
    return pool->next - cell_size;
}

OUT_OF_LINE static void *find_cell(long contents, long size) {
    return take_cell(contents, size);
}

// Gives the pool an empty page, if there is memory for one.
static long add_page(long contents, long size) {
    long cell_size, index = pool_for(size, &cell_size);
    PyPage *page = py_heap.pools[contents][index].pages = acquire_page();
    if (page)
        divide_page(page, contents, index, cell_size);
    return page != NULL;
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
    object->index = py_heap.large_count - 1;
    allocated_since_collection += size;
    return object->bytes;
}

static void *try_to_grow(long contents, long size) {
    if (size > PY_LARGEST_CELL)
        return allocate_large(contents, size);
    void *cell = find_cell(contents, size);
    return cell || !add_page(contents, size) ? cell : find_cell(contents, size);
}

RARE static void *allocate_by_growing(long contents, unsigned long size) {
    if (size > HEAP_LIMIT)
        py_raise_memory();
    long has_spare_page = size <= PY_LARGEST_CELL && py_heap.spare_pages;
    if (py_collect_always || (!has_spare_page && is_collection_due()))
        collect_garbage();
    void *memory = try_to_grow(contents, size);
    if (memory)
        return memory;

    py_heap.is_short_of_memory = 1;
    collect_garbage();
    release_spare_pages();
    // With the heap this full, going on would be little but collecting.
    if (py_heap.live_size < HEAP_LIMIT / 8 * 7 && (memory = try_to_grow(contents, size)))
        return memory;
    is_using_reserve = 1;
    free(reserved_memory);
    reserved_memory = NULL;
    py_raise_memory();
}

OUT_OF_LINE void *py_allocate_slowly(long contents, unsigned long size) {
    void *cell = size > PY_LARGEST_CELL || py_collect_always ? NULL : take_cell(contents, size);
    return cell ? cell : allocate_by_growing(contents, size);
}

OUT_OF_LINE void *py_allocate_any(long contents, unsigned long size) {
    return py_allocate(contents, size);
}

OUT_OF_LINE PyValue *py_values_new(long count) {
    if (count > HEAP_LIMIT)
        py_raise_memory();
    return count == 0 ? NULL : py_allocate(PY_HOLDS_VALUES, count * sizeof(PyValue));
}

// Lets `realloc` try, if `bytes` is the start of a large object. NULL if that did not work.
static void *enlarge_object(void *bytes, long size) {
    PyLargeObject *object = (PyLargeObject *)bytes - 1;
    if ((unsigned)object->index >= py_heap.large_count ||
        py_heap.large_objects[object->index] != object)
        return NULL;
    long growth = size - object->size;
    if (growth <= 0 || !has_room_for(size) || !(object = realloc(object, sizeof *object + size)))
        return NULL;
    py_heap.large_objects[object->index] = object;
    object->size = size;
    py_heap.size += growth;
    allocated_since_collection += growth;
    note_addresses(object, sizeof *object + size);
    return object->bytes;
}

OUT_OF_LINE PyValue *py_values_enlarge(PyValue *values, long kept, long count) {
    if (is_collection_due())
        collect_garbage();
    PyValue *larger = NULL;
    if (kept > PY_LARGEST_CELL / 16 && count < HEAP_LIMIT)
        larger = enlarge_object(values, count * sizeof *values);
    if (!larger) {
        larger = py_values_new(count);
        if (kept > 0)
            memcpy(larger, values, kept * sizeof *values);
    }
    // What the spare values held in an earlier life would never be collected.
    if (count > PY_SMALL_CELL / 16)
        memset(larger + kept, 0, (count - kept) * sizeof *larger);
    return larger;
}
