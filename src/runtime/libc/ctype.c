// Classes of ASCII characters, and the one locale that there is.
//
// A test may answer with any value but 0 for "yes". These answer with glibc's bits, so a program
// that prints the answer prints what it does on Linux.
#include "libc.h"

static int is_between(int c, int first, int last) {
    return (unsigned)c - first <= (unsigned)(last - first);
}

int isupper(int c) {
    return is_between(c, 'A', 'Z') << 8;
}

int islower(int c) {
    return is_between(c, 'a', 'z') << 9;
}

int isalpha(int c) {
    return is_between(c | 32, 'a', 'z') << 10;
}

// gcc computes this one itself, as 0 or 1.
int isdigit(int c) {
    return is_between(c, '0', '9');
}

int isxdigit(int c) {
    return (isdigit(c) | is_between(c | 32, 'a', 'f')) << 12;
}

int isspace(int c) {
    return ((c == ' ') | is_between(c, '\t', '\r')) << 13;
}

int isprint(int c) {
    return is_between(c, ' ', '~') << 14;
}

int isgraph(int c) {
    return is_between(c, '!', '~') << 15;
}

int isblank(int c) {
    return c == ' ' || c == '\t';
}

int iscntrl(int c) {
    return (is_between(c, 0, 31) || c == 127) << 1;
}

int ispunct(int c) {
    return (isgraph(c) && !isalnum(c)) << 2;
}

int isalnum(int c) {
    return (isalpha(c) || isdigit(c)) << 3;
}

int isascii(int c) {
    return is_between(c, 0, 127);
}

int tolower(int c) {
    return is_between(c, 'A', 'Z') ? c + 32 : c;
}

int toupper(int c) {
    return is_between(c, 'a', 'z') ? c - 32 : c;
}

char *setlocale(int category, const char *name) {
    return !name || !*name || strcmp(name, "C") == 0 || strcmp(name, "POSIX") == 0 ? "C" : NULL;
}
