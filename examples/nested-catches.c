#include <stdio.h>

void fail(int how) {
    if (how == 0) throw 1;
    if (how == 1) throw 2.5;
    throw 'c';
}

int main(void) {
    for (int how = 0; how < 3; how++) {
        try {
            try {
                fail(how);
            } catch (int i) {
                printf("inner: int %d\n", i);
            }
        } catch (double d) {
            printf("outer: double %.1f\n", d);
        } catch (...) {
            printf("outer: something else\n");
        }
    }
    return 0;
}
