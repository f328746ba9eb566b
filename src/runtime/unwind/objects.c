/* The life of a thrown object, under the names that the Itanium C++ ABI gives its routines. */
#include "unwind.h"
#include <stdlib.h>

/* Descriptors point into this virtual table. Ours compare by address, so nothing is called. */
const void *const _ZTVN10__cxxabiv123__fundamental_type_infoE[3] = {0};

/* Most exceptions fit here, which is quick, and works when the heap is full. */
static struct {
    Exception header;
    long thrown[2];
} reserve;
static int is_reserve_in_use;

/* The exceptions that are being handled, the latest first. */
static Exception *caught;
static void (*terminate_handler)(void);

void *__cxa_allocate_exception(size_t size) {
    if (!is_reserve_in_use && size <= sizeof reserve.thrown) {
        is_reserve_in_use = 1;
        return reserve.thrown;
    }
    Exception *exception = malloc(sizeof(Exception) + size);
    if (exception == NULL) __fault("out of memory for an exception");
    return exception + 1;
}

void *__cxa_begin_catch(Exception *exception) {
    if (__unwind_progress.exception == exception) __unwind_progress.exception = NULL;
    exception->caught_before = caught;
    caught = exception;
    return exception + 1;
}

void __cxa_end_catch(void) {
    Exception *exception = caught;
    caught = exception->caught_before;
    if (exception == &reserve.header) {
        is_reserve_in_use = 0;
    } else {
        free(exception);
    }
}

const void *__cxa_current_exception_type(void) { return caught != NULL ? caught->descriptor : NULL; }

/* std::set_terminate, by its mangled name. */
void *_ZSt13set_terminatePFvvE(void (*handler)(void)) {
    void *previous = (void *)terminate_handler;
    terminate_handler = handler;
    return previous;
}

void __cxa_call_unexpected(Exception *exception) {
    __cxa_begin_catch(exception);
    if (terminate_handler != NULL) terminate_handler();
    __fault("an exception violates its function's exception specification");
}
