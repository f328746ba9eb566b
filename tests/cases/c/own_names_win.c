// gcc refuses the headers together with these declarations; without the headers it prints the same.
#include <math.h>
#include <stdio.h>
#include <time.h>

int getline(char line[], int limit) {
    int length = 0;
    for (int c; length < limit - 1 && (c = getchar()) != -1 && c != '\n';) line[length++] = c;
    line[length] = '\0';
    return length;
}

int time = 3;
static int round(int tenths) { return (tenths + 5) / 10; }

void main() {
    char line[20];
    int length = getline(line, sizeof line);
    greet(line);
    printf("%d %d %d\n", length, round(26), time + abs(-4));
}

void greet(char *name) { printf("hello %s\n", name); }
