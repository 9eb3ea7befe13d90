// A contestant that runs kernels in a worker process of any `bench` executable.
//
// After a crash or a timeout, the next call starts a new process and loads the batch again.
#pragma once

#include "bench/contestants/contestant.h"
#include "bench/worker/offer.h"

// All of these may be left {0}. The texts are copied.
struct worker_options {
    const char *executable; // NULL for this one
    const char *plugin;     // a shared object to run in place of the built-in variants
    const char *peer;       // likewise, a module with the interface of worker/peer.h
    const char *source;     // the plugin as its user gave it, for messages
    // With METRIC_INSTRUCTIONS it runs under Valgrind, and `sample` makes one pass on one thread
    // and sets `instructions`. The time limit is widened to match.
    enum metric metric;
};

// The contestant is not yet open. `open` fails with OUTCOME_BAD_INPUT if the executable is not a
// bench or the plugin does not load, and with OUTCOME_CANNOT if Valgrind is missing.
bool worker_create(const struct worker_options *options, struct contestant **contestant,
                   struct failure *failure);

// What a worker said when it was first opened. Valid until `destroy`.
const struct offer *worker_offer(const struct contestant *worker);
