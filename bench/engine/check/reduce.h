// Shrinks a flaw: first to as few cases as fail together, and then the case itself.
#pragma once

#include "bench/engine/check/suspect.h"

struct reduction {
    bool repeatable;  // it failed again in a fresh process
    bool out_of_time; // so a smaller case may fail too
};

// Starts no run after `seconds`. Whatever is returned, `flaw` is still a true failure.
bool reduce(const struct suspect *suspect, double seconds, const struct observer *observer,
            struct flaw *flaw, struct reduction *reduction, struct failure *failure);
