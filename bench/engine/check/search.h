// The hunt itself, on every CPU.
#pragma once

#include "bench/engine/check/schedule.h"
#include "bench/engine/check/suspect.h"

struct search_result {
    struct tally passed[HUNT_STREAMS];
    struct flaw flaw; // the earliest in the order of the hunt, so the same on any machine
};

// Free the flaw whatever is returned. A flaw stands even if a stop signal came after it.
bool search(const struct suspect *suspect, struct hunt_budget budget,
            const struct observer *observer, struct search_result *result, struct failure *failure);
