// Which rows a gate has: its workloads, and for each the kernels of either side.
#pragma once

#include "bench/engine/gate/duel.h"
#include "bench/engine/gate/gate.h"
#include "bench/engine/plan.h"

// A workload, and its consecutive duels.
struct bout {
    struct workload workload;
    size_t first, count;
};

// Starts as {0}. The duels' rows lack their workload's columns until its cases are loaded.
struct roster {
    struct bout *bouts;
    size_t bout_count, bout_capacity;
    struct duel *duels;
    size_t duel_count, duel_capacity;
    bool is_suite;
};

// A row that only one side offers is already `new` or `missing`. Texts are borrowed from the
// request and the offers. Free the roster whatever is returned.
bool roster_plan(const struct gate_request *request, const struct offer *const offers[SIDE_COUNT],
                 struct roster *roster, struct failure *failure);
void roster_free(struct roster *roster);
