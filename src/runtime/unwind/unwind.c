/* The two-phase unwinder.

   Phase 1 walks up the stack and changes nothing: it asks each frame whether it catches the
   exception. Phase 2 walks up again, this time taking back the registers that each frame saved, and
   enters the first landing pad that has work to do. A pad that only cleans up ends by calling
   _Unwind_Resume, and phase 2 goes on from there. */
#include "unwind.h"

/* The linker gathers the records of all functions here, in the order of their addresses. */
extern const FunctionRecord __start_unwind[], __stop_unwind[];

/* Filled in by __cxa_throw and _Unwind_Resume, and read by __unwind_land. */
Context __unwind_context;

Progress __unwind_progress;

__attribute__((nothrow, noreturn)) void __unwind_land(Exception *exception, long selector);

/* What the tables say about a call. */
typedef struct {
    unsigned long pc;
    const FunctionRecord *record;
    const CallSite *call_site;
} Lookup;

/* `pc` follows a call, so it may be a range's end but not its start. */
static const FunctionRecord *find_record(unsigned long pc) {
    const FunctionRecord *first = __start_unwind;
    unsigned long count = __stop_unwind - __start_unwind;
    while (count > 0) {
        const FunctionRecord *middle = first + count / 2;
        if (pc <= middle->start) {
            count /= 2;
        } else if (pc > middle->end) {
            first = middle + 1;
            count = (count - 1) / 2;
        } else {
            return middle;
        }
    }
    return 0;
}

static const CallSite *find_call_site(const FunctionRecord *record, unsigned long pc) {
    const CallSite *site = (const CallSite *)(unsigned long)record->call_sites;
    const CallSite *end = site + record->call_site_count;
    while (site != end && pc > site->end) site++;
    return site != end && pc > site->start ? site : 0;
}

/* A program that throws often does so through the same few calls, so answers are remembered. */
static const Lookup *look_up(unsigned long pc) {
    static Lookup recent[128];
    Lookup *lookup = &recent[pc / 4 % 128];
    if (lookup->pc != pc) {
        lookup->pc = pc;
        lookup->record = find_record(pc);
        lookup->call_site = lookup->record != 0 ? find_call_site(lookup->record, pc) : 0;
    }
    return lookup;
}

/* Returns what the current frame does about the exception. The debugger stops after each call. */
__attribute__((noinline)) static const Action *examine_frame(void) {
    Progress *now = &__unwind_progress;
    const Lookup *lookup = look_up(now->frame.pc);
    now->record = lookup->record;
    now->call_site = lookup->call_site;
    if (now->call_site == 0) return now->action = 0;
    Personality *personality = (Personality *)(unsigned long)now->record->personality;
    return now->action = personality(now->call_site, now->exception);
}

/* ENTER left the caller's frame pointer at [FP], and the return address above it. */
static void step_to_caller(void) {
    Progress *now = &__unwind_progress;
    unsigned long *fp = now->frame.fp;
    now->frame.sp = (unsigned long)(fp + 2) + (now->record != 0 ? now->record->argument_home : 0);
    now->frame.pc = fp[1];
    now->frame.fp = (unsigned long *)fp[0];
}

/* Does to the context what the frame's epilogue would have done to the registers. */
static void restore_saved_registers(void) {
    const Progress *now = &__unwind_progress;
    if (now->record == 0 || now->frame.pc > now->record->saves_end) return;
    const unsigned long *slot = (unsigned long *)((char *)now->frame.fp + now->record->saved_offset);
    unsigned long *target = __unwind_context.registers;
    for (unsigned int saved = now->record->saved; saved != 0; saved >>= 1, target++) {
        if (saved & 1) *target = *slot++;
    }
}

static void start_phase(long phase, Exception *exception) {
    __unwind_progress.exception = exception;
    __unwind_progress.frame = __unwind_context.frame;
    __unwind_progress.phase = phase;
}

/* Phase 1. The first frame of all has no caller, and so a null frame pointer. */
static int search_for_handler(Exception *exception) {
    start_phase(SEARCH_PHASE, exception);
    for (; __unwind_progress.frame.fp != 0; step_to_caller()) {
        const Action *action = examine_frame();
        if (action != 0 && action->kind != CLEANUP_ACTION) return 1;
    }
    return 0;
}

/* Phase 2. Phase 1 found a handler, so this finds a landing pad. */
__attribute__((noreturn)) void __unwind_clean_up(Exception *exception) {
    start_phase(CLEANUP_PHASE, exception);
    for (; examine_frame() == 0; step_to_caller()) restore_saved_registers();
    __unwind_context.frame = __unwind_progress.frame;
    __unwind_context.frame.pc = __unwind_progress.call_site->landing_pad;
    __unwind_progress.phase = NOT_UNWINDING;
    __unwind_land(exception, __unwind_progress.action->selector);
}

/* The body of __cxa_throw. */
__attribute__((noreturn)) void __unwind_throw(void *thrown, const void *descriptor) {
    Exception *exception = (Exception *)thrown - 1;
    exception->descriptor = descriptor;
    if (!search_for_handler(exception)) __fault("no function catches this exception");
    __unwind_clean_up(exception);
}
