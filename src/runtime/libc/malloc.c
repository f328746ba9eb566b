// The heap. It is a row of blocks, each a header and then the caller's bytes.
//
// A small block that is freed waits on a quick list of its exact size. Any other merges with its
// free neighbours and goes in a bin, one for each power of two. New blocks are cut from the front
// of one large block, the run. When the run is too short, a bin supplies the next; failing that
// the quick lists are merged, and failing that the heap grows.
//
// A header's seal depends on the block's address and state, which lets `free` tell a live block
// from a freed one, and both from a pointer that `malloc` never returned.
#include "libc.h"

typedef struct Block {
    unsigned size; // with the header; a multiple of 16, plus FOLLOWS_FREE
    unsigned short seal;
    unsigned short requested;      // the low bits of the size that was asked for, for the debugger
    struct Block *next, *previous; // while it is on a list; otherwise the caller's bytes start here
} Block;

enum { HEADER = 8, SMALLEST = 32, LARGEST_QUICK = 1024, BINS = 32, GROWTH = 64 * 1024 };
// The block before this one is free, and its last word is its size.
enum { FOLLOWS_FREE = 1 };
enum { LIVE = 0xc3e1, QUICK = 0x62b3, FREE = 0xa8d5, RESERVED = 0xf197 };

static Block *quick_lists[LARGEST_QUICK / 16 + 1];
static Block *bins[BINS];
static Block *run;
// The last block is a bare header, so that every real one has a neighbour after it.
static Block *first_block, *last_block;

static size_t size_of(Block *block) {
    return block->size & ~FOLLOWS_FREE;
}

static Block *block_at(Block *block, long offset) {
    return (Block *)((char *)block + offset);
}

static unsigned state_of(Block *block) {
    return block->seal ^ (unsigned short)(size_t)block;
}

static void set_state(Block *block, unsigned state) {
    block->seal = state ^ (size_t)block;
}

static size_t block_size_for(size_t bytes) {
    return bytes < SMALLEST - HEADER ? SMALLEST : (bytes + HEADER + 15) & -16;
}

static Block **bin_for(size_t size) {
    Block **bin = bins;
    for (; size >= 2 * SMALLEST; size >>= 1)
        bin++;
    return bin;
}

static void take_from_bin(Block *block) {
    *(block->previous ? &block->previous->next : bin_for(size_of(block))) = block->next;
    if (block->next)
        block->next->previous = block->previous;
    block_at(block, size_of(block))->size &= ~FOLLOWS_FREE;
}

// Merges a block with its free neighbours, and puts the result in its bin.
static void release(Block *block) {
    size_t size = size_of(block);
    set_state(block, FREE);
    Block *after = block_at(block, size);
    if (state_of(after) == FREE) {
        take_from_bin(after);
        size += size_of(after);
    }
    if (block->size & FOLLOWS_FREE) {
        block = block_at(block, -((long *)block)[-1]);
        take_from_bin(block);
        size += size_of(block);
    }
    block->size = size;
    after = block_at(block, size);
    after->size |= FOLLOWS_FREE;
    ((long *)after)[-1] = size;

    Block **bin = bin_for(size);
    block->previous = NULL;
    block->next = *bin;
    if (*bin)
        (*bin)->previous = block;
    *bin = block;
}

static void release_quick_lists(void) {
    for (int i = 0; i <= LARGEST_QUICK / 16; i++) {
        for (Block *block; (block = quick_lists[i]);) {
            quick_lists[i] = block->next;
            release(block);
        }
    }
}

// Only the first few of a bin are tried, since every block of the next bin is large enough.
static Block *find_free(size_t size) {
    for (Block **bin = bin_for(size); bin < bins + BINS; bin++) {
        Block *block = *bin;
        for (int tries = 0; block && tries < 8; tries++, block = block->next)
            if (size_of(block) >= size)
                return block;
    }
    return NULL;
}

// Returns a free block of at least `size` bytes, at the end of the heap.
static Block *grow_heap(size_t size) {
    if (last_block && (last_block->size & FOLLOWS_FREE)) {
        size_t at_hand = ((long *)last_block)[-1];
        size = size > at_hand ? size - at_hand : 0;
    }
    size = (size + 16 + GROWTH) & -GROWTH;
    char *start = (char *)__request(SERVICE_GROW_HEAP, size, 0, 0);
    if (!start)
        return NULL;
    if (!first_block)
        first_block = last_block = (Block *)(start + HEADER);
    Block *block = last_block;
    last_block = (Block *)(start + size - HEADER);
    block->size = ((char *)last_block - (char *)block) | (block->size & FOLLOWS_FREE);
    last_block->size = 0;
    set_state(last_block, RESERVED);
    release(block);
    return block_at(last_block, -((long *)last_block)[-1]);
}

__attribute__((noinline)) static int replace_run(size_t size) {
    if (run)
        release(run);
    run = find_free(size);
    if (!run) {
        release_quick_lists();
        run = find_free(size);
    }
    if (!run)
        run = grow_heap(size);
    if (!run)
        return 0;
    take_from_bin(run);
    set_state(run, RESERVED);
    return 1;
}

static int run_holds(size_t size) {
    return (run && size_of(run) >= size) || replace_run(size);
}

static Block *cut_from_run(size_t size) {
    Block *block = run;
    size_t left = size_of(block) - size;
    set_state(block, LIVE);
    if (left < SMALLEST) {
        run = NULL;
        return block;
    }
    block->size -= left;
    run = block_at(block, size);
    run->size = left;
    set_state(run, RESERVED);
    return block;
}

static void *hand_out(Block *block, size_t bytes) {
    block->requested = bytes;
    return &block->next;
}

static void *out_of_memory(void) {
    errno = ENOMEM;
    return NULL;
}

void *malloc(size_t bytes) {
    size_t size = block_size_for(bytes);
    if (bytes <= LARGEST_QUICK - HEADER && quick_lists[size / 16]) {
        Block *block = quick_lists[size / 16];
        if (state_of(block) != QUICK)
            __fault("the heap is damaged: something wrote outside a block, or to a freed one");
        quick_lists[size / 16] = block->next;
        set_state(block, LIVE);
        return hand_out(block, bytes);
    }
    if (bytes > INT_MAX || !run_holds(size))
        return out_of_memory();
    return hand_out(cut_from_run(size), bytes);
}

void *calloc(size_t count, size_t size) {
    if (size != 0 && count > INT_MAX / size)
        return out_of_memory();
    void *memory = malloc(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *aligned_alloc(size_t alignment, size_t bytes) {
    if (alignment <= 16)
        return malloc(bytes);
    size_t size = block_size_for(bytes);
    if ((bytes | alignment) > INT_MAX || !run_holds(size + alignment + SMALLEST))
        return out_of_memory();
    size_t gap = -(size_t)&run->next & (alignment - 1);
    if (gap > 0)
        release(cut_from_run(gap < SMALLEST ? gap + alignment : gap));
    return hand_out(cut_from_run(size), bytes);
}

static int is_in_heap(Block *block) {
    return block >= first_block && block < last_block;
}

__attribute__((noreturn, noinline, cold)) static void reject_block(Block *block) {
    if (!is_in_heap(block))
        __fault("invalid free: this pointer did not come from malloc");
    if (state_of(block) == QUICK || state_of(block) == FREE || state_of(block) == RESERVED)
        __fault("double free: this block was already freed");
    __fault("invalid free: this pointer is not the start of a block from malloc, "
            "or something wrote past the end of the block before it");
}

static Block *live_block(void *memory) {
    Block *block = block_at(memory, -HEADER);
    if (!is_in_heap(block) || state_of(block) != LIVE)
        reject_block(block);
    return block;
}

void free(void *memory) {
    if (!memory)
        return;
    Block *block = live_block(memory);
    size_t size = size_of(block);
    if (size > LARGEST_QUICK) {
        release(block);
        return;
    }
    set_state(block, QUICK);
    block->next = quick_lists[size / 16];
    quick_lists[size / 16] = block;
}

// Growing in place keeps a loop that adds one element at a time linear.
static int extend_block(Block *block, size_t extra) {
    Block *after = block_at(block, size_of(block));
    if (state_of(after) == FREE && size_of(after) >= extra) {
        if (run)
            release(run);
        run = after;
        take_from_bin(run);
        set_state(run, RESERVED);
    }
    if (after != run || size_of(run) < extra)
        return 0;
    block->size += size_of(cut_from_run(extra));
    after->seal = 0;
    return 1;
}

void *realloc(void *memory, size_t bytes) {
    if (!memory)
        return malloc(bytes);
    if (bytes == 0) {
        free(memory);
        return NULL;
    }
    if (bytes > INT_MAX)
        return out_of_memory();
    Block *block = live_block(memory);
    size_t old_size = size_of(block), size = block_size_for(bytes);
    if (size > old_size ? extend_block(block, size - old_size) : old_size - size < GROWTH / 2)
        return hand_out(block, bytes);
    void *moved = malloc(bytes);
    if (moved) {
        memcpy(moved, memory, (size < old_size ? size : old_size) - HEADER);
        free(memory);
    }
    return moved;
}
