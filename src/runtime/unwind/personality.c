/* The personality routines. The unwinder knows frames, and asks these what a language makes of an
   exception at a call site. */
#include "unwind.h"

static int is_listed(const Address *list, Address descriptor) {
    while (*list != 0 && *list != descriptor) list++;
    return *list != 0;
}

/* For a function that catches: the first clause that matches, or else its cleanup. */
const Action *__gxx_personality_v0(const CallSite *site, const Exception *exception) {
    Address thrown = (unsigned long)exception->descriptor;
    const Action *action = (const Action *)(unsigned long)site->actions;
    for (; action->kind != NO_MORE_ACTIONS; action++) {
        switch (action->kind) {
        case CATCH_ACTION:
            if (action->subject == 0 || action->subject == thrown) return action;
            break;
        case FILTER_ACTION:
            if (!is_listed((const Address *)(unsigned long)action->subject, thrown)) return action;
            break;
        case CLEANUP_ACTION:
            return action;
        }
    }
    return 0;
}

/* For a function that only cleans up, whatever is thrown. */
const Action *__gcc_personality_v0(const CallSite *site, const Exception *exception) {
    return (const Action *)(unsigned long)site->actions;
}
