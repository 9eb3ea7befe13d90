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
    struct build builds[SIDE_COUNT];
    struct repository repository; // of the user's, if a side is built from it
    // What the contestants of another project borrow.
    struct buffer folders[SIDE_COUNT];
    struct program_spec programs[SIDE_COUNT];
    struct contestant_spec commands[SIDE_COUNT];
    double ready_at; // when any building was done, which is outside the budget
};

// Free `sides` whatever is returned.
bool sides_prepare(const struct gate_request *request, struct sides *sides,
                   struct failure *failure);
void sides_free(struct sides *sides);

// The rest is for project_sides.c.

const char *side_option(enum side side);
// The text without any "git:" in front.
const char *side_revision(const char *text);
bool side_check_executable(const char *option, const char *path, bool may_be_revision,
                           struct failure *failure);
bool sides_add(struct sides *sides, enum side side, struct contestant_spec spec,
               struct failure *failure);
