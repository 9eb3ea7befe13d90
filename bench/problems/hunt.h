// The cases with which `bench check` hunts for a wrong answer. Each depends only on the problem,
// the bounds, the seed and its place in its stream.
#pragma once

#include "bench/problems/problem.h"

struct hunt {
    const struct problem *problem;
    const struct bounds *bounds;
    uint64_t seed;
};

enum hunt_stream {
    HUNT_OPENING,    // ten edge cases, from the smallest to the largest
    HUNT_EXHAUSTIVE, // every small case, smallest first; of a task's, only some
    HUNT_MIXED,      // every shape at mixed sizes, without end
    HUNT_STREAMS
};

uint64_t hunt_length(const struct hunt *hunt, enum hunt_stream stream);
// How many cases of a stream to run in one batch: enough to outweigh starting a worker, and to
// fill the vectors of a kernel that takes many.
size_t hunt_at_once(const struct hunt *hunt, enum hunt_stream stream);

// Some places in a stream: `first`, `first + step`, and so on.
struct hunt_range {
    enum hunt_stream stream;
    uint64_t first, step;
    size_t count;
};

bool hunt_batch(const struct hunt *hunt, struct hunt_range range, struct batch *batch,
                struct failure *failure);

// Whether a built-in variant answers the case soon enough to hunt with, in `memory_bytes`.
bool hunt_affords(const struct batch *batch, size_t index, const kr_variant *variant, int threads,
                  uint64_t memory_bytes);

enum trial_result { TRIAL_PASSES, TRIAL_FAILS, TRIAL_STOP };

// Tries a batch of one case. The last for which it says TRIAL_FAILS is the result.
struct trial {
    void *state;
    enum trial_result (*run)(void *state, const struct batch *candidate);
};

// Makes a failing case as small and plain as it can be while it still fails. Every candidate is
// within the hunt's bounds, as `failing` must be. `failure` starts as {0}.
bool minimize_case(const struct hunt *hunt, const struct case_view *failing, struct trial trial,
                   struct failure *failure);
