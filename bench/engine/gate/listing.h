// Which rows a gate has: on each workload the variants of either side, or else their benchmarks.
#pragma once

#include "bench/engine/gate/gate.h"
#include "bench/engine/gate/gate_row.h"
#include "bench/engine/plan.h"

// Starts as {0}. A workload's rows are consecutive.
struct listing {
    struct plan plan;
    struct gate_row *rows;
    size_t count, capacity;
};

// The request and the sides are borrowed. Free the listing whatever is returned.
bool listing_create(const struct gate_request *request, struct contestant *const sides[SIDE_COUNT],
                    struct listing *listing, struct failure *failure);
void listing_free(struct listing *listing);
