// Opening, closing and moving about in streams. A stream is a MiniOS descriptor and an input
// buffer.
#include "libc.h"

enum {
    OPEN_READ = 1,
    OPEN_WRITE = 2,
    OPEN_CREATE = 4,
    OPEN_TRUNCATE = 8,
    OPEN_APPEND = 16,
    OPEN_NEW = 32
};
enum { CLOSED = -1 };

static FILE console_input = {.descriptor = 0};
static FILE console_output = {.descriptor = 1};
static FILE console_errors = {.descriptor = 2};
FILE *stdin = &console_input, *stdout = &console_output, *stderr = &console_errors;

void __check_stream(FILE *stream) {
    if (!stream)
        __memory_fault("this FILE pointer is null: did fopen fail?");
}

static long open_descriptor(const char *path, const char *mode) {
    long flags = 0;
    if (*mode == 'r')
        flags = OPEN_READ;
    else if (*mode == 'w')
        flags = OPEN_WRITE | OPEN_CREATE | OPEN_TRUNCATE;
    else if (*mode == 'a')
        flags = OPEN_WRITE | OPEN_CREATE | OPEN_APPEND;
    else
        return __checked(-EINVAL);
    if (strchr(mode, '+'))
        flags |= OPEN_READ | OPEN_WRITE;
    if (strchr(mode, 'x'))
        flags |= OPEN_NEW;
    long descriptor = __checked(__request(SERVICE_OPEN, (long)path, flags, 0));
    if (descriptor >= 0 && (flags & OPEN_APPEND) && !(flags & OPEN_READ))
        __request(SERVICE_SEEK, descriptor, 0, SEEK_END);
    return descriptor;
}

static FILE *attach_descriptor(FILE *stream, long descriptor) {
    stream->next = stream->end = NULL;
    stream->descriptor = descriptor;
    clearerr(stream);
    return descriptor == CLOSED ? NULL : stream;
}

FILE *fopen(const char *path, const char *mode) {
    FILE *stream = malloc(sizeof *stream);
    if (stream && attach_descriptor(stream, open_descriptor(path, mode)))
        return stream;
    free(stream);
    return NULL;
}

static int is_console(FILE *stream) {
    return stream == &console_input || stream == &console_output || stream == &console_errors;
}

static long close_descriptor(FILE *stream) {
    __check_stream(stream);
    long descriptor = stream->descriptor;
    attach_descriptor(stream, CLOSED);
    if (descriptor >= 0 && descriptor <= 2)
        return 0;
    return __checked(__request(SERVICE_CLOSE, descriptor, 0, 0));
}

FILE *freopen(const char *path, const char *mode, FILE *stream) {
    if (!path)
        return stream;
    close_descriptor(stream);
    return attach_descriptor(stream, open_descriptor(path, mode));
}

int fclose(FILE *stream) {
    long result = close_descriptor(stream);
    if (!is_console(stream)) {
        if (result < 0)
            __fault("fclose: this file was already closed");
        free(stream);
    }
    return result;
}

// An open file outlives its name.
FILE *tmpfile(void) {
    const char *name = ".tmpfile";
    FILE *stream = fopen(name, "w+x");
    if (stream)
        remove(name);
    return stream;
}

int remove(const char *path) {
    return __checked(__request(SERVICE_REMOVE, (long)path, 0, 0));
}

int rename(const char *old_path, const char *new_path) {
    return __checked(__request(SERVICE_RENAME, (long)old_path, (long)new_path, 0));
}

// The console cannot seek, so it keeps its input, as a pipe or a terminal does on Linux.
void __drop_input(FILE *stream) {
    if (__request(SERVICE_SEEK, stream->descriptor, stream->next - stream->end, SEEK_CUR) >= 0)
        stream->next = stream->end;
}

int fseek(FILE *stream, long offset, int origin) {
    __check_stream(stream);
    if (origin == SEEK_CUR)
        offset -= stream->end - stream->next;
    if (__checked(__request(SERVICE_SEEK, stream->descriptor, offset, origin)) < 0)
        return -1;
    stream->next = stream->end;
    stream->is_at_end = 0;
    return 0;
}

long ftell(FILE *stream) {
    __check_stream(stream);
    long position = __checked(__request(SERVICE_SEEK, stream->descriptor, 0, SEEK_CUR));
    return position < 0 ? -1 : position - (stream->end - stream->next);
}

void rewind(FILE *stream) {
    fseek(stream, 0, SEEK_SET);
    clearerr(stream);
}

int fgetpos(FILE *stream, fpos_t *position) {
    position->__position = ftell(stream);
    return position->__position < 0 ? -1 : 0;
}

int fsetpos(FILE *stream, const fpos_t *position) {
    return fseek(stream, position->__position, SEEK_SET);
}

int feof(FILE *stream) {
    __check_stream(stream);
    return stream->is_at_end;
}

int ferror(FILE *stream) {
    __check_stream(stream);
    return stream->has_error;
}

void clearerr(FILE *stream) {
    __check_stream(stream);
    stream->is_at_end = stream->has_error = 0;
}

// Output is never held back, so these three have nothing to do.

int fflush(FILE *stream) {
    return 0;
}

void setbuf(FILE *stream, char *buffer) {
}

int setvbuf(FILE *stream, char *buffer, int mode, size_t size) {
    return 0;
}
