// Writing to a stream. Each call goes straight to MiniOS, so a fault loses nothing that was
// printed.
#include "libc.h"

static int write_bytes(FILE *stream, const void *bytes, size_t size) {
    __check_stream(stream);
    if (stream->next != stream->end)
        __drop_input(stream);
    if (__checked(__request(SERVICE_WRITE, stream->descriptor, (long)bytes, size)) == (long)size)
        return 1;
    stream->has_error = 1;
    return 0;
}

size_t fwrite(const void *bytes, size_t size, size_t count, FILE *stream) {
    return size * count != 0 && write_bytes(stream, bytes, size * count) ? count : 0;
}

int fputc(int character, FILE *stream) {
    unsigned char byte = character;
    return write_bytes(stream, &byte, 1) ? byte : EOF;
}

int putc(int character, FILE *stream) {
    return fputc(character, stream);
}

int putchar(int character) {
    return fputc(character, stdout);
}

int fputs(const char *text, FILE *stream) {
    return write_bytes(stream, text, strlen(text)) ? 1 : EOF;
}

int puts(const char *text) {
    size_t size = strlen(text);
    return write_bytes(stdout, text, size) && write_bytes(stdout, "\n", 1) ? (int)size + 1 : EOF;
}
