// The gate's verdict on one row, as a function of what its pairs of processes have said so far.
#pragma once

#include "bench/results/comparison.h"

struct verdict_rule {
    double threshold_percent;
    size_t rows;        // how many are judged together, at least 1
    size_t least_pairs; // no verdict comes sooner
};

// Starts as {0}.
struct evidence {
    double *log_ratios, *base_costs; // one of each for every pair
    size_t count, ratio_capacity, cost_capacity;
    size_t
        suspected_at; // the count at which the row's interval first lay above the threshold, or 0
};

// Adds a pair of positive costs, and sets the costs, ratio, interval, pairs and verdict of
// `change`.
//
// The interval holds with 95% confidence however often it is looked at. A row is slower only once
// the pairs taken after it first said so agree by themselves, with an allowance for the number of
// rows. While the verdict is inconclusive, the row's detail says why.
bool evidence_add(struct evidence *evidence, double base, double head, struct verdict_rule rule,
                  struct change *change, struct failure *failure);
// The same for costs that do not vary, of which one pair is enough.
void evidence_settle(double base, double head, struct verdict_rule rule, struct change *change);
// The fewest pairs that can give a verdict in the usual way.
size_t evidence_least_pairs(struct verdict_rule rule);
void evidence_free(struct evidence *evidence);
