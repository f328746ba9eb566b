#include <stdio.h>
#include <stdlib.h>

void multiply(int n, int m, int a[n][m], int b[m][n], int product[n][n]);

long trace(int n, int (*matrix)[n]) {
    long sum = 0;
    for (int i = 0; i < n; i++) sum += matrix[i][i];
    return sum;
}

int main(void) {
    int n = 2, m = 3;
    int a[n][m], b[m][n];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) a[i][j] = i + j, b[j][i] = i * j + 1;
    int (*product)[n] = malloc(sizeof(int[n][n]));
    multiply(n, m, a, b, product);
    typedef char Line[n++ * 10];
    printf("%ld %zu %zu %zu %d\n", trace(2, product), sizeof a, sizeof *b, sizeof(Line), n);
    free(product);

    // Far more than the stack holds, unless each way out of the scope gives the space back.
    long checksum = 0;
    for (int round = 0; round < 3000; round++) {
        char block[20000 + round];
        block[round] = round % 7;
        if (round % 3 == 0) continue;
        checksum += block[round];
    }
    int again = 0;
retry:;
    char block[20000 + again];
    block[again] = 1;
    if (++again < 3000) goto retry;
    printf("%ld %zu\n", checksum, sizeof block);
}

void multiply(int n, int m, int a[n][m], int b[m][n], int product[n][n]) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            product[i][j] = 0;
            for (int k = 0; k < m; k++) product[i][j] += a[i][k] * b[k][j];
        }
}
