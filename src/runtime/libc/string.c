// Strings that end in a zero byte.
#include "libc.h"

size_t strlen(const char *text) {
    const char *at = text;
    // An aligned word never reaches past the end of memory.
    for (; (size_t)at & 7; at++)
        if (!*at)
            return at - text;
    while (!has_zero_byte(WORD_AT(at)))
        at += 8;
    while (*at)
        at++;
    return at - text;
}

size_t strnlen(const char *text, size_t limit) {
    size_t length = 0;
    while (length < limit && text[length])
        length++;
    return length;
}

char *stpcpy(char *to, const char *from) {
    for (; !((size_t)from & 7) && !has_zero_byte(WORD_AT(from)); to += 8, from += 8)
        WORD_AT(to) = WORD_AT(from);
    while ((*to = *from++))
        to++;
    return to;
}

char *strcpy(char *to, const char *from) {
    stpcpy(to, from);
    return to;
}

char *strncpy(char *to, const char *from, size_t size) {
    size_t length = strnlen(from, size);
    memcpy(to, from, length);
    memset(to + length, 0, size - length);
    return to;
}

char *strcat(char *to, const char *from) {
    stpcpy(to + strlen(to), from);
    return to;
}

char *strncat(char *to, const char *from, size_t limit) {
    char *end = to + strlen(to);
    size_t length = strnlen(from, limit);
    memcpy(end, from, length);
    end[length] = 0;
    return to;
}

char *strndup(const char *text, size_t limit) {
    size_t length = strnlen(text, limit);
    char *copy = malloc(length + 1);
    if (!copy)
        return NULL;
    copy[length] = 0;
    return memcpy(copy, text, length);
}

char *strdup(const char *text) {
    return strndup(text, SIZE_MAX);
}

int strcmp(const char *left, const char *right) {
    const unsigned char *a = (const unsigned char *)left, *b = (const unsigned char *)right;
    for (; *a == *b; a++, b++)
        if (!*a)
            return 0;
    return *a - *b;
}

int strcoll(const char *left, const char *right) {
    return strcmp(left, right);
}

int strncmp(const char *left, const char *right, size_t limit) {
    for (size_t i = 0; i < limit; i++) {
        int a = (unsigned char)left[i], b = (unsigned char)right[i];
        if (a != b || !a)
            return a - b;
    }
    return 0;
}

int strncasecmp(const char *left, const char *right, size_t limit) {
    for (size_t i = 0; i < limit; i++) {
        int a = tolower((unsigned char)left[i]), b = tolower((unsigned char)right[i]);
        if (a != b || !a)
            return a - b;
    }
    return 0;
}

int strcasecmp(const char *left, const char *right) {
    return strncasecmp(left, right, SIZE_MAX);
}

char *strchr(const char *text, int character) {
    for (char wanted = character; *text != wanted; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

char *strrchr(const char *text, int character) {
    for (long i = strlen(text); i >= 0; i--)
        if (text[i] == (char)character)
            return (char *)text + i;
    return NULL;
}

char *strstr(const char *text, const char *part) {
    size_t length = strlen(part);
    if (length == 0)
        return (char *)text;
    for (; (text = strchr(text, *part)); text++)
        if (strncmp(text, part, length) == 0)
            return (char *)text;
    return NULL;
}

size_t strspn(const char *text, const char *accepted) {
    size_t length = 0;
    while (text[length] && strchr(accepted, text[length]))
        length++;
    return length;
}

size_t strcspn(const char *text, const char *rejected) {
    size_t length = 0;
    while (!strchr(rejected, text[length]))
        length++;
    return length;
}

char *strpbrk(const char *text, const char *wanted) {
    text += strcspn(text, wanted);
    return *text ? (char *)text : NULL;
}

char *strsep(char **rest, const char *separators) {
    char *token = *rest;
    if (token && (*rest = strpbrk(token, separators)))
        *(*rest)++ = 0;
    return token;
}

char *strtok_r(char *text, const char *separators, char **rest) {
    if (text)
        *rest = text;
    if (!*rest)
        return NULL;
    *rest += strspn(*rest, separators);
    return **rest ? strsep(rest, separators) : NULL;
}

char *strtok(char *text, const char *separators) {
    static char *rest;
    return strtok_r(text, separators, &rest);
}
