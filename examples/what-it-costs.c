#include <stdio.h>

#define THROW_EVERY 1000

int work(int i) {
    if (i % THROW_EVERY == 0)
        throw i;
    return i;
}

int main(void) {
    int failures = 0;
    for (int i = 1; i <= 2000; i++) {
        try {
            work(i);
        } catch (int failed) {
            failures++;
        }
    }
    printf("%d failures\n", failures);
    return 0;
}
