// Random allocations of every kind, each filled with a pattern that must survive the others.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 200 };
static unsigned char *blocks[SLOTS];
static size_t sizes[SLOTS];

static int holds(int slot, size_t size, int byte) {
    for (size_t i = 0; i < size; i += size / 16 + 1)
        if (blocks[slot][i] != byte || blocks[slot][size - 1 - i] != byte) return 0;
    return 1;
}

int main(void) {
    int damaged = 0, misaligned = 0;
    for (int turn = 0; turn < 30000; turn++) {
        int slot = rand() % SLOTS, action = rand() % 4;
        size_t size = 1 + rand() % (1 << (3 + rand() % 14)), alignment = 16;
        damaged += !holds(slot, sizes[slot], slot);
        if (action == 0) {
            blocks[slot] = realloc(blocks[slot], size);
            damaged += !holds(slot, size < sizes[slot] ? size : sizes[slot], slot);
        } else {
            free(blocks[slot]);
            if (action == 1) blocks[slot] = malloc(size);
            if (action == 2) blocks[slot] = aligned_alloc(alignment <<= rand() % 8, size);
            if (action == 3) {
                blocks[slot] = calloc(size, 1);
                damaged += !holds(slot, size, 0);
            }
        }
        misaligned += (size_t)blocks[slot] % alignment != 0;
        memset(blocks[slot], slot, sizes[slot] = size);
    }
    printf("%d damaged, %d misaligned\n", damaged, misaligned);

    // Far more than there is memory for, unless freed blocks merge and are used again.
    for (size_t size = 1 << 20; size < 100 << 20; size += 1 << 20) {
        char *volatile block = malloc(size);
        block[size - 1] = 1;
        free(block);
    }
    puts("done");
}
