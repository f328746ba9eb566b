// Pseudo-random numbers, in glibc's sequence: each is the sum of those 3 and 31 places before it,
// without its lowest bit. The first 31 come from the seed, and the next 310 are thrown away.
#include "libc.h"

enum { LONG_LAG = 31, SHORT_LAG = 3 };

static unsigned recent_numbers[LONG_LAG];
static long oldest_number, lagged_number;
static int is_seeded;

int rand(void) {
    if (!is_seeded)
        srand(1);
    unsigned sum = recent_numbers[oldest_number] += recent_numbers[lagged_number];
    oldest_number = oldest_number == LONG_LAG - 1 ? 0 : oldest_number + 1;
    lagged_number = lagged_number == LONG_LAG - 1 ? 0 : lagged_number + 1;
    return sum >> 1;
}

void srand(unsigned seed) {
    long number = seed ? (int)seed : 1;
    for (int i = 0; i < LONG_LAG; i++) {
        recent_numbers[i] = number;
        number = number * 16807 % INT_MAX;
        if (number < 0)
            number += INT_MAX;
    }
    oldest_number = SHORT_LAG;
    lagged_number = 0;
    is_seeded = 1;
    for (int i = 0; i < 10 * LONG_LAG; i++)
        rand();
}

long random(void) {
    return rand();
}

void srandom(unsigned seed) {
    srand(seed);
}
