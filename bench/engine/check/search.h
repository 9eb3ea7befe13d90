// The hunt itself, on every CPU.
#pragma once

#include "bench/engine/check/examine.h"
#include "bench/engine/check/schedule.h"

struct search_result {
    struct passed passed[HUNT_STREAMS];
    struct counterexample
        found; // the earliest in the order of the hunt, so the same on any machine
};

// Free what was found whatever is returned. It stands even if a stop signal came after it.
bool search(const struct check_target *target, struct hunt_budget budget,
            const struct observer *observer, struct search_result *result, struct failure *failure);
