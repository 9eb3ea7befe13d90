// What a request becomes before anything runs: its contestants and its workloads.
#pragma once

#include "bench/contestants/set.h"
#include "bench/engine/request.h"
#include "bench/engine/workload.h"

// Fills an empty set with the problem's variants (this build's, or those in a user's file), any
// peer, and then the user's contestants, so that a mistake in one shows before anything is
// measured. `problem` is NULL for all.
bool prepare_contestants(const struct selection *selection, const struct problem *problem,
                         struct contestant_set *set, struct failure *failure);

// The spec, with the selection's default compiler and flags where it has none of its own.
struct contestant_spec selection_complete(const struct selection *selection,
                                          struct contestant_spec spec);

// Refuses a --variant or a --baseline that names nothing in these contestants.
bool check_variant_names(const struct selection *selection, const struct problem *problem,
                         struct contestant *const *contestants, size_t count,
                         struct failure *failure);

enum { MAX_SWEEP_ROWS = 100000 };

struct plan {
    struct workload *workloads;
    size_t count, capacity;
};

// Multiplies the lists out, drops repeats, refuses a sweep past MAX_SWEEP_ROWS, and keeps the
// shard's part, which may be empty. A workload on which none of the contestants has a row is left
// out; without contestants, each counts as one row.
bool plan_workloads(const struct request *request, struct contestant *const *contestants,
                    size_t count, struct plan *plan, struct failure *failure);
void plan_free(struct plan *plan);
