// The sides of a project: commits or the working tree, each copied and built by a shell command.
//
// No build is kept from one run of bench to the next, so none is ever stale. The speed comes from
// ccache, which needs a side's copy to have the same path each time.
#pragma once

#include "bench/base/observer.h"
#include "bench/project/placements.h"
#include "bench/project/repository.h"

enum side { SIDE_BASE, SIDE_HEAD, SIDE_COUNT };

// Starts as {0}.
struct build {
    char folder[PATH_MAX]; // holds all that is the side's own; empty while the build is not open
    char root[PATH_MAX];   // of the tree in that folder; every build's has the same length
    int lock;
    struct commit_hash commit; // what it holds, if built and unchanged since; or else empty
    bool is_broken;            // the command failed, as opposed to bench being unable to try it
    struct placements placements;
};

struct build_request {
    const struct repository *repository;
    bool is_wanted[SIDE_COUNT];
    const char *commits[SIDE_COUNT]; // full names; NULL for the working tree
    const char *command;             // runs at each tree's root; NULL for trees that are only read
    bool is_bench;                   // so the command is not the user's
    const struct observer *observer;
};

// Builds the sides at once, except one that holds its commit already. Close both whatever is
// returned. A command that fails is OUTCOME_CANNOT, with its error.
bool builds_make(const struct build_request *request, struct build builds[SIDE_COUNT],
                 struct failure *failure);
// Removes the copy.
void build_close(struct build *build);
