// Reading characters, lines and blocks from a stream's buffer.
#include "libc.h"

__attribute__((noinline)) static int fetch_input(FILE *stream) {
    if (stream->is_at_end)
        return EOF;
    unsigned char *start = stream->buffer + PUSHBACK_BYTES;
    long size = __checked(__request(SERVICE_READ, stream->descriptor, (long)start, INPUT_BYTES));
    if (size <= 0) {
        *(size == 0 ? &stream->is_at_end : &stream->has_error) = 1;
        return EOF;
    }
    stream->next = start;
    stream->end = start + size;
    return *start;
}

int __peek(FILE *stream) {
    return stream->next < stream->end ? *stream->next : fetch_input(stream);
}

int fgetc(FILE *stream) {
    __check_stream(stream);
    return __peek(stream) == EOF ? EOF : *stream->next++;
}

int getc(FILE *stream) {
    return fgetc(stream);
}

int getchar(void) {
    return fgetc(stdin);
}

int ungetc(int character, FILE *stream) {
    __check_stream(stream);
    if (stream->next == stream->end)
        stream->next = stream->end = stream->buffer + PUSHBACK_BYTES;
    if (character == EOF || stream->next == stream->buffer)
        return EOF;
    stream->is_at_end = 0;
    return *--stream->next = character;
}

// Reads `limit` bytes, or fewer if the delimiter or the end comes first. EOF delimits nothing.
static size_t read_until(FILE *stream, char *to, size_t limit, int delimiter) {
    __check_stream(stream);
    size_t total = 0;
    for (unsigned char *found = NULL; !found && total < limit && __peek(stream) != EOF;) {
        size_t size = stream->end - stream->next;
        if (size > limit - total)
            size = limit - total;
        if (delimiter != EOF && (found = memchr(stream->next, delimiter, size)))
            size = found + 1 - stream->next;
        memcpy(to + total, stream->next, size);
        stream->next += size;
        total += size;
    }
    return total;
}

size_t fread(void *to, size_t size, size_t count, FILE *stream) {
    return size == 0 ? 0 : read_until(stream, to, size * count, EOF) / size;
}

char *fgets(char *line, int capacity, FILE *stream) {
    if (capacity <= 0)
        return NULL;
    size_t size = read_until(stream, line, capacity - 1, '\n');
    if (size == 0 && capacity > 1)
        return NULL;
    line[size] = 0;
    return line;
}

char *gets(char *line) {
    size_t size = read_until(stdin, line, INT_MAX, '\n');
    if (size == 0)
        return NULL;
    line[size - (line[size - 1] == '\n')] = 0;
    return line;
}

ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *stream) {
    if (!*line)
        *capacity = 0;
    size_t size = 0, part;
    do {
        if (size + 1 >= *capacity) {
            size_t larger = *capacity < 60 ? 120 : 2 * *capacity;
            char *moved = realloc(*line, larger);
            if (!moved)
                return -1;
            *line = moved;
            *capacity = larger;
        }
        part = read_until(stream, *line + size, *capacity - size - 1, (unsigned char)delimiter);
        size += part;
    } while (part > 0 && (*line)[size - 1] != (char)delimiter);
    if (size == 0)
        return -1;
    (*line)[size] = 0;
    return size;
}

ssize_t getline(char **line, size_t *capacity, FILE *stream) {
    return getdelim(line, capacity, '\n', stream);
}
