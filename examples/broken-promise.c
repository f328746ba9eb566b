#include <stdio.h>

void fail(int how) {
    if (how == 0) throw 1;
    throw 2.5;
}

void only_ints(int how) throw (int) {
    fail(how);
}

int main(void) {
    for (int how = 0; how < 2; how++) {
        try {
            only_ints(how);
        } catch (...) {
            printf("caught\n");
        }
    }
    return 0;
}
