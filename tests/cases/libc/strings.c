#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int sign(int order) { return (order > 0) - (order < 0); }

static unsigned checksum(const unsigned char *bytes, int size) {
    unsigned sum = 0;
    for (int i = 0; i < size; i++) sum = sum * 31 + bytes[i];
    return sum;
}

// Every alignment and overlap, on both sides of the size where MiniOS takes over.
static void blocks(void) {
    static unsigned char block[400], other[400];
    unsigned total = 0;
    for (int size = 0; size < 200; size += size < 34 ? 1 : 21) {
        for (int from = 0; from < 10; from++) {
            for (int to = 0; to < 10; to += 3) {
                for (int i = 0; i < 220; i++) block[i] = other[i] = i * 7 % 255 + 1;
                memmove(block + to, block + from, size);
                total = total * 3 + checksum(block, 220) + sign(memcmp(block, other, size));
                unsigned char *found = memchr(block + from, other[size / 2], size);
                total += found ? found - block : -1;
                block[from + size] = 0;
                total += strlen((char *)block + from);
                strcpy((char *)other + to, (char *)block + from);
                memset(block + to, 0x180 + size, size);
                total += checksum(block, 220) ^ checksum(other, 220);
            }
        }
    }
    printf("%u\n", total);
}

int main(void) {
    blocks();
    const char *words[] = {"", "a", "ab", "abc", "ABD", "b", "\xc3\xa9", "banana", "nan"};
    for (int i = 0; i < 9; i++) {
        for (int j = 0; j < 9; j++) {
            const char *a = words[i], *b = words[j], *in = strstr(a, b), *any = strpbrk(a, b);
            printf("%d%d%d%d %zu %zu %ld %ld|", sign(strcmp(a, b)), sign(strncmp(a, b, 2)),
                   sign(strcasecmp(a, b)), sign(strncasecmp(a, b, 2)), strspn(a, b), strcspn(a, b),
                   in ? in - a : -1, any ? any - a : -1);
        }
        puts("");
    }
    const char *fruit = words[7];
    printf("%s %s %d %d\n", strchr(fruit, 'n'), strrchr(fruit, 'n'), !strchr(fruit, 'z'),
           (int)(strchr(fruit, 0) - fruit));

    char text[32];
    memset(text, 'x', sizeof text);
    strncpy(text, "abc", 6);
    printf("%d%d%c ", text[3], text[5], text[6]);
    strncat(strcat(text, "de"), "fghij", 2);
    char *copy = strdup(text), *start = strndup(text, 3);
    printf("%s %s %zu\n", copy, start, strnlen(text, 4));

    char line[] = ",,one, two,,three,", fields[] = "a,,b", *rest = fields;
    for (char *word = strtok(line, ", "); word; word = strtok(NULL, ", ")) printf("[%s]", word);
    for (char *field; (field = strsep(&rest, ","));) printf("<%s>", field);
    puts("");

    int (*tests[])(int) = {isalnum, isalpha, isblank, iscntrl, isdigit, isgraph,
                           islower, isprint, ispunct, isspace, isupper, isxdigit};
    for (int t = 0; t < 12; t++) {
        unsigned members = 0;
        for (int c = -1; c < 256; c++) members = members * 33 + (tests[t](c) != 0);
        printf("%u ", members);
    }
    printf("%c%c%c%c\n", toupper('a'), toupper('{'), tolower('Z'), tolower('@'));
    puts(strerror(2));
}
