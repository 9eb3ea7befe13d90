// From what was typed for the base and the head to two contestants.
#pragma once

#include "bench/contestants/set.h"
#include "bench/engine/gate/gate.h"
#include "bench/engine/gate/gate_row.h"
#include "bench/project/build.h"

// Starts as {0}.
struct sides {
    struct contestant_set set; // for sides that are builds, the first is this build
    struct contestant *of[SIDE_COUNT];
    struct buffer paths[SIDE_COUNT];   // of an executable or a plugin; empty for this build
    struct buffer commits[SIDE_COUNT]; // of a revision
    struct build trees[SIDE_COUNT];    // that hold a revision of a user's problem
    double ready_at;                   // when any building was done, which is outside the budget
};

// Free `sides` whatever is returned.
bool sides_prepare(const struct gate_request *request, struct sides *sides,
                   struct failure *failure);
void sides_free(struct sides *sides);
