/* What the compiler tells the unwinder about a function. Addresses take 4 bytes here. */
#ifndef UNWIND_TABLES_H
#define UNWIND_TABLES_H

typedef unsigned int Address;

/* A function that has landing pads, saves registers or stores its arguments. Any other needs no
   record: its frame pointer leads to its caller's, and there is nothing more to undo. */
typedef struct {
    Address start, end;
    unsigned int saved; /* Bit n stands for R(41 + n). */
    int saved_offset;   /* Where the lowest of them lies, from the frame pointer. */
    Address saves_end;  /* Code from here on makes its calls with none of them saved. */
    unsigned int argument_home;
    Address personality;
    Address call_sites;
    unsigned int call_site_count;
} FunctionRecord;

/* A run of calls that share a landing pad. Rows are in the order of their addresses. */
typedef struct {
    Address start, end;
    Address landing_pad;
    Address actions;
} CallSite;

enum { NO_MORE_ACTIONS, CLEANUP_ACTION, CATCH_ACTION, FILTER_ACTION };

/* A reason to enter a landing pad. */
typedef struct {
    unsigned int kind;
    /* For a catch, the descriptor, or 0 for all. For a filter, a list of them that ends in 0. */
    Address subject;
    int selector;
} Action;

#endif
