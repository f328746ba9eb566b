// Copying, filling, comparing and searching blocks of memory, a word at a time where that pays.
// The virtual CPU allows a word at any address.
#include "libc.h"

// From this size up, asking MiniOS is quicker than a loop.
enum { LARGE_BLOCK = 160 };

static void copy_forwards(char *to, const char *from, size_t size) {
    const char *end = from + size;
    for (const char *last = from + (size & -8); from < last; to += 8, from += 8)
        WORD_AT(to) = WORD_AT(from);
    while (from < end)
        *to++ = *from++;
}

static void copy_backwards(char *to, const char *from, size_t size) {
    for (; size >= 8; size -= 8)
        WORD_AT(to + size - 8) = WORD_AT(from + size - 8);
    for (; size > 0; size--)
        to[size - 1] = from[size - 1];
}

void *memmove(void *to, const void *from, size_t size) {
    if (size >= LARGE_BLOCK)
        __request(SERVICE_MOVE, (long)to, (long)from, size);
    else if ((size_t)to - (size_t)from >= size)
        copy_forwards(to, from, size);
    else
        copy_backwards(to, from, size);
    return to;
}

// Overlapping blocks are an error here, but one that glibc forgives.
void *memcpy(void *to, const void *from, size_t size) {
    return memmove(to, from, size);
}

void *memset(void *block, int byte, size_t size) {
    if (size >= LARGE_BLOCK) {
        __request(SERVICE_FILL, (long)block, (unsigned char)byte, size);
        return block;
    }
    Word pattern = (unsigned char)byte * EVERY_BYTE;
    char *to = block, *end = to + size;
    for (char *last = to + (size & -8); to < last; to += 8)
        WORD_AT(to) = pattern;
    while (to < end)
        *to++ = byte;
    return block;
}

void bzero(void *block, size_t size) {
    memset(block, 0, size);
}

int memcmp(const void *left, const void *right, size_t size) {
    const unsigned char *a = left, *b = right, *end = a + size;
    for (; a + 8 <= end && WORD_AT(a) == WORD_AT(b); a += 8)
        b += 8;
    for (; a < end; a++, b++)
        if (*a != *b)
            return *a - *b;
    return 0;
}

void *memchr(const void *block, int byte, size_t size) {
    unsigned char wanted = byte;
    const unsigned char *at = block;
    Word pattern = wanted * EVERY_BYTE;
    for (; size >= 8 && !has_zero_byte(WORD_AT(at) ^ pattern); size -= 8)
        at += 8;
    for (; size > 0; size--, at++)
        if (*at == wanted)
            return (void *)at;
    return NULL;
}
