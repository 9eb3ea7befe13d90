// Tells that a kernel would pass a limit, without waiting for it to.
#pragma once

#include "bench/contestants/contestant.h"

struct prospect {
    struct contestant *contestant; // open
    struct entry entry;
    const kr_variant *variant; // NULL for a plugin, of which only the time is foreseen
    const struct batch *batch;
    struct limits limits;
};

// Sets `reason` if the kernel should be skipped, and else leaves it empty. The contestant holds the
// batch afterwards. What is foreseen wrongly still meets the limits themselves.
bool foresee(const struct prospect *prospect, struct buffer *reason, struct failure *failure);
