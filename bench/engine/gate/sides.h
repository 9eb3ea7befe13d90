// From what was typed for the base and the head to two contestants. A side is something to run,
// perhaps in a tree of its own, which is perhaps built first.
#pragma once

#include "bench/contestants/set.h"
#include "bench/engine/gate/gate.h"
#include "bench/engine/gate/gate_row.h"
#include "bench/project/build.h"

// Starts as {0}.
struct sides {
    struct contestant_set set; // for sides that are builds of bench, the first is this build
    struct contestant *of[SIDE_COUNT];
    struct buffer paths[SIDE_COUNT];   // of the file to run; empty for this build and for commands
    struct buffer folders[SIDE_COUNT]; // where another project's programs run
    struct buffer commits[SIDE_COUNT]; // empty for a side without a tree
    struct build builds[SIDE_COUNT];
    struct repository repository; // the user's, if a side has a tree
    // What the contestants of another project borrow.
    struct program_spec programs[SIDE_COUNT];
    struct contestant_spec commands[SIDE_COUNT];
    double ready_at; // when any building was done, which is outside the budget
};

// Free `sides` whatever is returned.
bool sides_prepare(const struct gate_request *request, struct sides *sides,
                   struct failure *failure);
void sides_free(struct sides *sides);
