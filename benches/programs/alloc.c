/* Growing arrays and short-lived blocks of many sizes: malloc, realloc and free. */
#include <stdio.h>
#include <stdlib.h>

#define SLOTS 2000

typedef struct {
    int *items;
    int length, capacity;
} Vector;

void push(Vector *vector, int item) {
    if (vector->length == vector->capacity) {
        vector->capacity = vector->capacity ? 2 * vector->capacity : 2;
        vector->items = realloc(vector->items, vector->capacity * sizeof(int));
    }
    vector->items[vector->length++] = item;
}

int main() {
    static Vector *slots[SLOTS];
    unsigned seed = 1, checksum = 0;
    for (int round = 0; round < 700000; round++) {
        seed = seed * 1664525u + 1013904223u;
        Vector **slot = &slots[(seed >> 12) % SLOTS];
        if (*slot) {
            checksum = checksum * 31 + (*slot)->items[(*slot)->length / 2];
            free((*slot)->items);
            free(*slot);
        }
        *slot = calloc(1, sizeof(Vector));
        for (int i = 0; i <= (int)(seed >> 27); i++) push(*slot, round ^ i);
    }
    printf("%u\n", checksum);
    return 0;
}
