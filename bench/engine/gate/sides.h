// From what was typed for --base and --head to two workers.
#pragma once

#include "bench/contestants/guest.h"
#include "bench/engine/gate/duel.h"
#include "bench/engine/gate/gate.h"
#include "bench/worker/offer.h"

// Starts as {0}.
struct sides {
    struct contestant *workers[SIDE_COUNT]; // not open
    const struct offer *offers[SIDE_COUNT];
    bool are_plugins;
    struct prepared_guest plugins[SIDE_COUNT];
};

// Builds or compiles what needs it, and asks each side what it can run. Free `sides` whatever is
// returned.
bool sides_prepare(const struct gate_request *request, struct sides *sides,
                   struct failure *failure);
void sides_free(struct sides *sides);

// Appends the absolute path of a file that can be executed, so that PATH is never searched.
bool side_executable(const char *option, const char *path, struct buffer *absolute,
                     struct failure *failure);
