// The gate's verdict on one row, as a function of what its pairs of processes have said so far.
#pragma once

#include "bench/results/comparison.h"
#include "bench/stats/paired.h"

struct verdict_rule {
    double threshold_percent;
    size_t rows;        // how many are judged together, at least 1
    size_t least_pairs; // no verdict comes sooner
};

// Starts as {0}.
struct evidence {
    double *log_ratios, *base_costs; // one of each for every pair
    size_t count, ratio_capacity, cost_capacity;
    size_t suspected_at; // the count at which the row first looked slower, or 0
};

// Adds a pair, and sets the costs, ratio, interval, pairs and verdict of `change`.
//
// The intervals of all rows at all counts hold together with 95% confidence. A row is slower only
// once the pairs taken after it became a suspect say so by themselves too. While the verdict is
// inconclusive, the row's detail says why.
bool evidence_add(struct evidence *evidence, struct pair_summary pair, struct verdict_rule rule,
                  struct change *change, struct failure *failure);

// The fewest pairs that can show and confirm a slowdown.
size_t evidence_pairs_needed(struct verdict_rule rule);

void evidence_free(struct evidence *evidence);
