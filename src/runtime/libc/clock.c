// MiniOS's two clocks: the date, and the processor time used. Both count microseconds.
#include "libc.h"

enum { DATE_CLOCK, PROCESSOR_CLOCK };

clock_t clock(void) {
    return __request(SERVICE_CLOCK, PROCESSOR_CLOCK, 0, 0);
}

time_t time(time_t *copy) {
    time_t now = __request(SERVICE_CLOCK, DATE_CLOCK, 0, 0) / CLOCKS_PER_SEC;
    if (copy)
        *copy = now;
    return now;
}

int clock_gettime(int which, struct timespec *moment) {
    long now =
        __request(SERVICE_CLOCK, which == CLOCK_REALTIME ? DATE_CLOCK : PROCESSOR_CLOCK, 0, 0);
    moment->tv_sec = now / CLOCKS_PER_SEC;
    moment->tv_nsec = now % CLOCKS_PER_SEC * 1000;
    return 0;
}

int timespec_get(struct timespec *moment, int base) {
    return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, moment) == 0 ? base : 0;
}

double difftime(time_t later, time_t earlier) {
    return later - earlier;
}
