/* Shortest paths between all pairs of towns, with the results sorted by qsort. */
#include <stdio.h>
#include <stdlib.h>

#define TOWNS 420

int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main() {
    int **distance = malloc(TOWNS * sizeof(int *)), *all = malloc(TOWNS * TOWNS * sizeof(int));
    int seed = 4;
    for (int from = 0; from < TOWNS; from++) {
        distance[from] = all + from * TOWNS;
        for (int to = 0; to < TOWNS; to++) {
            seed = (seed * 1021 + 24631) % 1000003;
            distance[from][to] = from == to ? 0 : seed + 1;
        }
    }
    for (int via = 0; via < TOWNS; via++)
        for (int from = 0; from < TOWNS; from++)
            for (int to = 0; to < TOWNS; to++)
                if (distance[from][via] + distance[via][to] < distance[from][to])
                    distance[from][to] = distance[from][via] + distance[via][to];
    qsort(all, TOWNS * TOWNS, sizeof(int), compare);
    printf("%d %d\n", all[TOWNS * TOWNS / 2], all[TOWNS * TOWNS - 1]);
    return 0;
}
