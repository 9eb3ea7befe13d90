// Groups a report's rows into those that may be ranked against each other: the same workload,
// kind, machine, build and commit. Where such a group holds a key twice, because one thing was
// measured again, each run (timestamp and command) is a ranking of its own. A row without a build
// type, such as a plugin's, names its own compiler, and counts as of the build that ran it.
#pragma once

#include "bench/results/report.h"

struct ranking {
    // Never empty. The first `measured` rows have a cost, cheapest first; the others follow in the
    // report's order.
    const struct row **rows;
    size_t count, measured;
    const struct row *setting; // a row that names the machine, build and commit
    enum metric metric;        // instructions when they were counted and no row has a time
};

// In the order of their first rows in the report, whose rows they point to.
struct rankings {
    struct ranking *items;
    size_t count;
    const struct row **storage;
};

// O(n log n).
void rankings_build(const struct report *report, struct rankings *rankings);
// Takes {0}.
void rankings_free(struct rankings *rankings);
