/* Make words with sprintf, and count them in a hash table with the string functions. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORDS 20000
#define BUCKETS 4093

struct Entry {
    char word[24];
    int count;
    struct Entry *next;
};

struct Entry *table[BUCKETS];
char text[WORDS * 16], copy[WORDS * 16];

unsigned hash(const char *word) {
    unsigned value = 5381;
    while (*word) value = value * 33 + *word++;
    return value % BUCKETS;
}

struct Entry *find(const char *word) {
    unsigned bucket = hash(word);
    for (struct Entry *entry = table[bucket]; entry; entry = entry->next)
        if (strcmp(entry->word, word) == 0) return entry;
    struct Entry *entry = calloc(1, sizeof *entry);
    strcpy(entry->word, word);
    entry->next = table[bucket];
    return table[bucket] = entry;
}

int main() {
    const char *stems[] = {"Stack", "heap", "Frame", "token", "parser", "Linker", "symbol"};
    int length = 0, seed = 3, most = 0;
    long letters = 0;
    for (int i = 0; i < WORDS; i++) {
        seed = (seed * 1021 + 24631) % 1000003;
        length += sprintf(text + length, "%s%d ", stems[seed % 7], seed / 7 % 900);
    }
    for (int round = 0; round < 60; round++) {
        for (int i = 0; i <= length; i++) copy[i] = tolower(text[i]);
        for (char *word = strtok(copy, " "); word; word = strtok(NULL, " ")) {
            struct Entry *entry = find(word);
            if (++entry->count > most) most = entry->count;
            letters += strlen(word);
        }
    }
    printf("%ld %d\n", letters, most);
    return 0;
}
