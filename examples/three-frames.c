#include <stdio.h>

void release(int *lock) {
    printf("released lock %d\n", *lock);
}

void inner(void) {
    throw 7;
}

void middle(void) {
    int lock __attribute__((cleanup(release))) = 1;
    inner();
    printf("not reached\n");
}

int main(void) {
    try {
        middle();
    } catch (int code) {
        printf("caught %d\n", code);
    }
    return 0;
}
