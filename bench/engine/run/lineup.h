// Who takes part in a run.
#pragma once

#include "bench/contestants/worker.h"
#include "bench/engine/request.h"

// What the row of `bench solve` is called, beside a command's.
#define YARDSTICK_NAME "bench solve"

// A plugin, a peer or a command.
struct outsider {
    const struct guest *guest; // NULL for a peer
    struct prepared_guest prepared;
    struct worker_options options; // of a plugin or a peer
    struct contestant *surveyed;   // a closed worker, kept for its offer; NULL for a command
};

// Starts as {0}.
struct lineup {
    const struct selection *selection;
    struct contestant *built_ins;
    struct contestant *counter; // the built-in variants under Valgrind, or NULL
    struct outsider *outsiders;
    size_t outsider_count;
    struct buffer peer_path;
};

// Compiles and loads all that was asked for, so that a mistake shows before any measuring.
// `problem` is NULL for all. Free the lineup whatever is returned.
bool lineup_prepare(struct lineup *lineup, const struct selection *selection,
                    const struct problem *problem, const struct observer *observer,
                    struct failure *failure);
bool lineup_has_commands(const struct lineup *lineup);
void lineup_free(struct lineup *lineup);
