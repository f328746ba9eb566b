/* What lowered exceptions call on every target: boxes for values larger than a word, and the
   messages that end a program. The build defines TABLES_SCHEME under that scheme. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ABORT_STATUS 134

__attribute__((nothrow, noreturn)) void _exit(int status);

#ifdef TABLES_SCHEME
/* An Itanium type_info. */
typedef struct {
    void *vtable;
    const char *name;
} Descriptor;

static const char *name_of(const Descriptor *descriptor) { return descriptor->name; }
#else
typedef char Descriptor;

static const char *name_of(const Descriptor *descriptor) { return descriptor; }
#endif

/* The letter after the name's NUL says what the exception's word holds. */
enum { INTEGER_PAYLOAD = 'i', TEXT_PAYLOAD = 's', BOXED_PAYLOAD = 'b' };

static int payload_of(const Descriptor *descriptor) {
    const char *name = name_of(descriptor);
    return name[strlen(name) + 1];
}

/* Stands just before a boxed value. A rethrow can leave several handlers sharing one box. */
typedef struct {
    long shares;
} Box;

__attribute__((nothrow, noreturn)) static void abort_with(const char *reason) {
    fflush(NULL);
    fprintf(stderr, "%s\n", reason);
    _exit(ABORT_STATUS);
}

__attribute__((nothrow)) long __landingpad_box(const void *value, long bytes) {
    Box *box = malloc(sizeof(Box) + bytes);
    if (box == NULL) abort_with("out of memory for a thrown value");
    box->shares = 1;
    return (long)memcpy(box + 1, value, bytes);
}

__attribute__((nothrow)) void __landingpad_retain(const Descriptor *descriptor, long word) {
    if (payload_of(descriptor) == BOXED_PAYLOAD) ((Box *)word - 1)->shares++;
}

/* A null descriptor means that no exception was pending. */
__attribute__((nothrow)) void __landingpad_release(const Descriptor *descriptor, long word) {
    if (descriptor == NULL || payload_of(descriptor) != BOXED_PAYLOAD) return;
    Box *box = (Box *)word - 1;
    if (--box->shares == 0) free(box);
}

/* The program's own output goes first, so that the two streams read in order. */
static void name_exception(const char *before, const Descriptor *descriptor) {
    fflush(NULL);
    fprintf(stderr, "%s `%s`", before, name_of(descriptor));
}

static void show_value(const Descriptor *descriptor, long word) {
    int payload = payload_of(descriptor);
    if (payload == INTEGER_PAYLOAD) fprintf(stderr, " with value %ld", word);
    if (payload == TEXT_PAYLOAD && word != 0) fprintf(stderr, " with value \"%s\"", (char *)word);
}

__attribute__((nothrow, noreturn)) void __landingpad_uncaught(const Descriptor *descriptor,
                                                              long word) {
    name_exception("uncaught exception", descriptor);
    show_value(descriptor, word);
    abort_with(": the program aborts");
}

__attribute__((nothrow, noreturn)) void __landingpad_left_callback(const Descriptor *descriptor,
                                                                   long word) {
    name_exception("exception", descriptor);
    show_value(descriptor, word);
    abort_with(" left a callback, and cannot pass through the C library: the program aborts");
}

__attribute__((nothrow, noreturn)) void __landingpad_forbidden(const Descriptor *descriptor) {
    name_exception("exception", descriptor);
    abort_with(" violates its function's exception specification: the program aborts");
}

#ifdef TABLES_SCHEME
typedef struct {
    long word;
    const Descriptor *descriptor;
} Thrown;

__attribute__((nothrow)) Thrown *__cxa_begin_catch(void *in_flight);
__attribute__((nothrow)) void __cxa_end_catch(void);
__attribute__((nothrow)) const Descriptor *__cxa_current_exception_type(void);

/* Drops an exception whose unwinding another one has interrupted. */
__attribute__((nothrow)) void __landingpad_discard(void *in_flight) {
    Thrown *thrown = __cxa_begin_catch(in_flight);
    __landingpad_release(thrown->descriptor, thrown->word);
    __cxa_end_catch();
}

/* The terminate handler. `main` catches everything, so only __cxa_call_unexpected leads here. */
__attribute__((nothrow, noreturn)) void __landingpad_terminate(void) {
    __landingpad_forbidden(__cxa_current_exception_type());
}
#endif
