// From the lists that were asked for to the workloads that will run.
#pragma once

#include "bench/engine/request.h"
#include "bench/engine/workload.h"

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
