#include <stdio.h>
#include <string.h>

struct Point { int x, y; };
struct Shape { char name[8]; struct Point corners[2]; union { int sides; float radius; }; };
struct Flags { unsigned ready : 1, : 2, mode : 3; signed level : 5; char tag; };

int primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23};
int sparse[10] = {[7] = 1, 2, [2] = 3, [2] = 4};
int grid[2][3] = {1, 2, 3, 4};
int ones[6] = {[1 ... 4] = 1};
const int base = 40;
int answer = base + 2, *third = &primes[2], *past = primes + sizeof primes / sizeof *primes;
char *words[] = {"zero", "one" "two" + 3, 0}, exact[3] = "abc";
struct Shape square = {"square", {{0, 0}, [1].y = 2}, .sides = 4, .name[0] = 'S'};
struct Point *origin = &(struct Point){.y = -1}, copy = (struct Point){8, 9};
struct Flags flags = {1, 5, -3, 'f'};

void show(const char *title, const int *values, int count) {
    printf("%s:", title);
    while (count--) printf(" %d", *values++);
    putchar('\n');
}

int next_id(void) {
    static int id = 100;
    return id++;
}

int main(void) {
    show("sparse", sparse, 10);
    show("grid", grid[0], 3);
    show("ones", ones, 6);
    printf("%d %d %d %s %.3s\n", answer, *third, (int)(past - primes), words[1], exact);
    printf("%s %d %d %d %d\n", square.name, square.corners[1].y, square.sides, origin->y, copy.y);
    printf("%u %u %d %c %zu\n", flags.ready, flags.mode, flags.level, flags.tag, sizeof flags);

    for (int round = 0; round < 2; round++) {
        int counts[4] = {}, table[] = {9, 8, 7, 6, 5, 4, 3, 2, 1};
        char line[12] = "ab";
        counts[round]++;
        table[round] = 0;
        strcat(line, "c");
        show(line, counts, 4);
        show("table", table, 9);
    }
    struct Point p = {next_id()};
    struct Shape shape = {.corners = {p, {1, 2}}, .corners[1] = {.y = 5}, .sides = 1, .radius = 2};
    printf("%d %d %d %g\n", shape.corners[0].x, shape.corners[1].x, shape.corners[1].y, shape.radius);
    p = (struct Point){p.y, p.x};
    show("literal", (int[]){p.x, p.y, next_id()}, 3);
    flags.mode += 4;
    flags.level = 17;
    printf("%d %d %d\n", flags.mode, flags.level, flags.ready - 2 < 0);
}
