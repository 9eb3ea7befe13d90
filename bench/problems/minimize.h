// Makes a failing case as small and plain as it can be while it still fails.
#pragma once

#include "bench/problems/hunt.h"

enum trial_result { TRIAL_PASSES, TRIAL_FAILS, TRIAL_STOP };

// Tries a batch of one case. The last for which it says TRIAL_FAILS is the result.
struct trial {
    void *state;
    enum trial_result (*run)(void *state, const struct batch *candidate);
};

// Every candidate is within the hunt's bounds, as `failing` must be.
bool minimize_case(const struct hunt *hunt, const struct case_view *failing, struct trial trial,
                   struct failure *failure);
