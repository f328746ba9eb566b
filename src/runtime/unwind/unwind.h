/* What the parts of the unwinder share. */
#ifndef UNWIND_H
#define UNWIND_H

#include "tables.h"

/* Stands just before the thrown object. */
typedef struct Exception {
    const void *descriptor;
    struct Exception *caught_before;
} Exception;

/* A call that has not returned. */
typedef struct {
    unsigned long pc; /* The address after the call. */
    unsigned long *fp;
    unsigned long sp;
} Frame;

/* A frame and its callee-saved registers. registers.asm has the same layout. */
typedef struct {
    Frame frame;
    unsigned long registers[20];
} Context;

enum { NOT_UNWINDING, SEARCH_PHASE, CLEANUP_PHASE };

/* Where the unwinder has got to. It is a global so that the debugger can show it. */
typedef struct {
    long phase;
    Exception *exception;
    Frame frame;
    const FunctionRecord *record; /* The frame's, or null. */
    const CallSite *call_site;    /* The row that holds the frame's call, or null. */
    const Action *action;         /* The row's action that applies, or null. */
} Progress;

extern Progress __unwind_progress;

/* Says which of a call site's actions applies to an exception, if any. */
typedef const Action *Personality(const CallSite *site, const Exception *exception);

__attribute__((nothrow, noreturn)) void __fault(const char *message);

#endif
