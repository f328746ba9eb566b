// Point at any expression to see what it becomes.
#include <stdio.h>

int divide(int a, int b) {
    if (b == 0)
        throw a;
    return a / b;
}

int main(void) {
    try {
        printf("%d\n", divide(84, 2));
        printf("%d\n", divide(7, 0));
    } catch (int a) {
        printf("cannot divide %d by zero\n", a);
    }
    return 0;
}
