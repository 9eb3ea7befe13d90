// Signal handlers that let a worker die for a reason that can be told.
#pragma once

#include <stddef.h>
#include <stdint.h>

// From now on, a fault within these bytes is explained on standard error before it ends the
// process.
void guard_input(const void *bytes, size_t size);

// Likewise for the parts of guard_pages.h. Each holds one range at a time.
enum guarded_part {
    GUARD_BATCH,
    GUARD_BEFORE_INPUT,
    GUARD_INPUT,
    GUARD_AFTER_INPUT,
    GUARD_BEFORE_OUTPUT,
    GUARD_OUTPUT,
    GUARD_AFTER_OUTPUT,
    GUARDED_PARTS
};
void guard_part(enum guarded_part part, const void *bytes, size_t size);

// Until it is called with NULL, any fault is explained by this line. So is taking more than
// `seconds`, unless that is 0. The watchdog must be off meanwhile.
void guard_explain_faults(const char *line, double seconds);

// Ends the process by SIGALRM if `seconds` go by without a call of watchdog_feed; it may take two
// seconds more to notice. A sample has many passes, so a deadline for all of them would come far
// too late. 0 turns it off.
void watchdog_set(double seconds);
void watchdog_feed(void);

extern uint64_t watchdog_countdown;

// Feeds it after ever more passes while they are short, so that they do not pay for the clock.
static inline void watchdog_count_pass(void) {
    if (--watchdog_countdown == 0) {
        watchdog_feed();
    }
}
