#include <stdio.h>
#include <stdlib.h>

struct Node { int value; struct Node *next; };

struct Node *count_down(int n) {
    if (n == 0)
        return NULL;
    struct Node *node = malloc(sizeof *node);
    node->value = n;
    node->next = count_down(n - 1);
    return node;
}

int main(void) {
    struct Node *list = count_down(3);
    for (struct Node *at = list; at; at = at->next)
        printf("%d\n", at->value);
    return 0;
}
