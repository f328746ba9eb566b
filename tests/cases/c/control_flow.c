#include <stdio.h>

int calls;
int say(int value) { calls++; return value; }

const char *classify(int letter) {
    switch (letter) {
    case '0' ... '9': return "digit";
    default: return "other";
    case 'a': case 'e':
        const char *kind = "vowel";
        return kind;
    }
}

// A switch may jump into the middle of a loop.
int count_by_threes(int n) {
    int steps = 0, rounds = (n + 2) / 3;
    switch (n % 3) {
    case 0: do { steps++;
    case 2:      steps++;
    case 1:      steps++;
            } while (--rounds > 0);
    }
    return steps;
}

int main(void) {
    printf("%s %s %s %d\n", classify('7'), classify('e'), classify('?'), count_by_threes(10));
    int i, j;
    for (i = 2;; i++)
        for (j = 2; j < i; j++) {
            if (i % j) continue;
            if (i * j > 40) goto found;
            break;
        }
found:
    printf("%d %d\n", i, j);

    int truth = say(0) && say(1) || say(2) && !say(0) || say(3);
    double grade = i < 5 ? 1 : i < 10 ? 2u : i < 20 ? 2.5 : -1;
    printf("%d %d %g\n", truth, calls, grade);

    int total = 0;
    while (i --> 0) {
        switch (i % 4) {
        case 0: continue;
        case 1: total += 100;
        case 2: total++; break;
        }
        total += ({ int square = i * i; if (square > 100) continue; square; });
    }
    unsigned char small = 250;
    do small += 3; while (small > 5);
    float third = 1;
    third /= 3;
    printf("%d %d %.9f\n", total, small, third++);
    if (total) if (!total) puts("inner"); else puts("dangling else");
    return 0;
}
