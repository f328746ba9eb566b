// Starting and ending the program, and what it can ask of the system.
#include "libc.h"

enum { ABORT_STATUS = 134, MEMORY_FAULT_STATUS = 139 };

typedef struct ExitHandler {
    void (*function)(void *);
    void *argument;
    struct ExitHandler *earlier;
} ExitHandler;

static ExitHandler *latest_exit_handler;

int main(int argc, char **argv, char **environment);

void _start(int argc, char **argv) {
    // The environment is empty: it is the null pointer that ends the arguments.
    exit(main(argc, argv, argv + argc));
}

long __request(long service, long first, long second, long third) {
    long request[] = {service, first, second, third};
    return __minios(request);
}

long __checked(long result) {
    if (result >= 0)
        return result;
    errno = -result;
    return -1;
}

int __cxa_atexit(void (*function)(void *), void *argument, void *library) {
    ExitHandler *handler = malloc(sizeof *handler);
    if (!handler)
        return -1;
    *handler = (ExitHandler){function, argument, latest_exit_handler};
    latest_exit_handler = handler;
    return 0;
}

static void call_without_argument(void *function) {
    ((void (*)(void))function)();
}

int atexit(void (*function)(void)) {
    return __cxa_atexit(call_without_argument, (void *)function, NULL);
}

void exit(int status) {
    for (ExitHandler *handler; (handler = latest_exit_handler);) {
        latest_exit_handler = handler->earlier;
        handler->function(handler->argument);
    }
    _exit(status);
}

void _exit(int status) {
    __request(SERVICE_EXIT, status & 255, 0, 0);
    __builtin_unreachable();
}

void _Exit(int status) {
    _exit(status);
}

void __fault(const char *message) {
    __request(SERVICE_FAULT, ABORT_STATUS, (long)message, 0);
    __builtin_unreachable();
}

void __memory_fault(const char *message) {
    __request(SERVICE_FAULT, MEMORY_FAULT_STATUS, (long)message, 0);
    __builtin_unreachable();
}

void abort(void) {
    __fault("the program called abort");
}

void __assert_fail(const char *test, const char *file, unsigned line, const char *function) {
    char message[1024];
    snprintf(message, sizeof message, "%s:%u: %s: Assertion `%s' failed.", file, line, function,
             test);
    __fault(message);
}

char *getenv(const char *name) {
    return NULL;
}

// There is no shell, which is what 0 says to `system(NULL)`. A command such as "pause" or "cls"
// gets a message and a shell's status for "not found", as it does on Linux.
int system(const char *command) {
    if (!command)
        return 0;
    fprintf(stderr, "system(\"%s\"): the virtual CPU has no shell\n", command);
    return 127 << 8;
}
