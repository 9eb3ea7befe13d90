// The code that a worker runs: the built-in variants, or else one plugin, peer or user's problem.
#pragma once

#include "bench/worker/catalog.h"
#include "bench/worker/runner.h"
#include "bench/worker/user_code.h"

// Starts as {0}, which is the built-in variants. A loaded one stays until the process exits.
struct module {
    void *library;
    struct user_code problem; // set if its variants are what the library offers
    const struct peer *peer;  // set for a peer
    kr_grid *grids;           // the peer's view of the batch
    void *peer_state;
    int peer_threads; // what `peer_state` was prepared for, or 0
};

// `kind` is "plugin", "peer" or "problem". A plugin that is only a problem is loaded as one.
bool module_load(struct module *module, const char *kind, const char *path,
                 struct failure *failure);
void module_catalog(const struct module *module, struct catalog *catalog);

// Sets what the job is to run, given its batch. False if there is no such kernel.
bool module_choose(const struct module *module, const char *variant, const char *isa,
                   struct job *job);
// Does a peer's untimed work, unless that is done already.
kr_status module_prepare(struct module *module, struct job *job);
// Call before the batch goes.
void module_forget_batch(struct module *module);
