#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef int Number, (*Operation)(int, int), Pair[2];
typedef struct Node { Number value; struct Node *next; } Node;
enum Level { LOW = -1, MIDDLE, HIGH = MIDDLE + 10, };
_Static_assert(sizeof(Pair) == 8 && _Alignof(Node) == 8, "x86-64's layout");

#define KIND(x) _Generic((x), int: "int", unsigned: "unsigned", long: "long", double: "double", \
    char *: "string", default: "other")

static inline int add(int a, int b) { return a + b; }
static int subtract(int a, int b) { return a - b; }
int (*choose(char sign))(int, int) { return sign == '+' ? add : &subtract; }
int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }
long widen();
int shared;
int shared;

Node *push(Node *list, Number value) {
    Node *node = malloc(sizeof *node);
    *node = (Node){value, list};
    return node;
}

int main(void) {
    Operation operations[] = {choose('+'), choose('-')};
    printf("%d %d\n", operations[0](7, 2), (***operations[1])(7, 2));

    Pair pairs[2] = {{1, 4}, {3, 2}};
    qsort(pairs, 4, sizeof(Number), descending);
    Node *list = NULL;
    for (Pair *pair = pairs; pair != pairs + 2; pair++) list = push(push(list, **pair), 1[*pair]);
    for (Node *next; list; list = next) {
        printf("%d ", list->value);
        next = list->next;
        free(list);
    }

    {
        Number Number = 3, shared = 4;
        struct Node { char small; };
        printf("%d %zu ", Number * shared, sizeof(struct Node));
        {
            extern int shared;
            shared += HIGH;
        }
    }
    _Alignas(64) char aligned = 0;
    printf("%d %ld %d\n", shared, widen(LOW), (int)((uintptr_t)&aligned % 64));
    printf("%s %s %s %s ", KIND('a'), KIND(0xffffffff), KIND(2147483648), KIND(1u + 1L));
    printf("%s %s %s\n", KIND(1.0f * 2.0), KIND("text"), KIND(1.0f));
    printf("%d %d %d %a %d\n", '\377', '\x41' + 010 + 0b11, -1 < 1u, 0x1.8p-2, (_Bool)0.1);
    printf("%d %d %d %zu\n", -7 / 2, -7 % 2, (uint8_t)300, sizeof "\u00e9t\303\251");
}

long widen(int value) { return value; }
