/* Count the ways to place eleven queens, by backtracking. */
#include <stdio.h>
#include <stdlib.h>

#define N 11

int is_safe(int columns[], int row, int column) {
    for (int earlier = 0; earlier < row; earlier++)
        if (columns[earlier] == column || abs(columns[earlier] - column) == row - earlier) return 0;
    return 1;
}

int place(int columns[], int row) {
    if (row == N) return 1;
    int ways = 0;
    for (int column = 0; column < N; column++) {
        if (is_safe(columns, row, column)) {
            columns[row] = column;
            ways += place(columns, row + 1);
        }
    }
    return ways;
}

int main() {
    int columns[N], total = 0;
    for (int round = 0; round < 5; round++) total += place(columns, 0);
    printf("%d\n", total);
    return 0;
}
