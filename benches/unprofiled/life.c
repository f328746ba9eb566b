/* The game of life on a board that wraps around. */
#include <stdio.h>
#include <string.h>

#define SIZE 100

char board[SIZE][SIZE], next[SIZE][SIZE];

int neighbours(int row, int column) {
    int count = 0;
    for (int down = -1; down <= 1; down++)
        for (int across = -1; across <= 1; across++)
            if (down || across) count += board[(row + down + SIZE) % SIZE][(column + across + SIZE) % SIZE];
    return count;
}

int main() {
    int seed = 9, alive = 0;
    for (int cell = 0; cell < SIZE * SIZE; cell++) {
        seed = (seed * 1021 + 24631) % 1000003;
        board[cell / SIZE][cell % SIZE] = seed % 3 == 0;
    }
    for (int generation = 0; generation < 800; generation++) {
        for (int row = 0; row < SIZE; row++) {
            for (int column = 0; column < SIZE; column++) {
                int count = neighbours(row, column);
                next[row][column] = count == 3 || (count == 2 && board[row][column]);
                alive += next[row][column];
            }
        }
        memcpy(board, next, sizeof board);
    }
    printf("%d\n", alive);
    return 0;
}
