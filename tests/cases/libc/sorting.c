#include <stdio.h>
#include <stdlib.h>

typedef struct { int key, position, padding; } Record;
static int comparisons;

static int by_first_int(const void *a, const void *b) {
    comparisons++;
    return *(const int *)a - *(const int *)b;
}

static void goodbye(void) { puts("registered first, runs last"); }
static void farewell(void) { puts("registered last, runs first"); }

int main(void) {
    atexit(goodbye);
    atexit(farewell);
    for (int count = 0; count < 24; count++) {
        Record records[24];
        for (int i = 0; i < count; i++) records[i] = (Record){rand() % 5, i, 0};
        qsort(records, count, sizeof *records, by_first_int);
        for (int i = 0; i < count; i++) printf("%d:%d ", records[i].key, records[i].position);
        printf("(%d)\n", comparisons);
    }
    int numbers[100];
    for (int i = 0; i < 100; i++) numbers[i] = rand() % 150;
    qsort(numbers, 100, sizeof *numbers, by_first_int);
    for (int key = -1; key < 152; key += 9) {
        int *found = bsearch(&key, numbers, 100, sizeof *numbers, by_first_int);
        printf("%d ", found ? (int)(found - numbers) : -1);
    }
    puts("");
}
