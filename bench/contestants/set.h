// The one place where contestants are prepared: found, compiled, and asked for their catalogs.
#pragma once

#include "bench/base/observer.h"
#include "bench/contestants/contestant.h"

// Starts as {0}, with the first two members set if need be.
struct contestant_set {
    const struct observer *observer; // gets what compilers print
    // With instructions, a catalog has only the instruction sets that Valgrind runs.
    enum metric metric;
    const char *filter;    // chooses among a Google Benchmark program's benchmarks, or is NULL
    double time_limit;     // for listing the benchmarks
    uint64_t memory_limit; // with that time limit, for making the cases of a user's problem
    struct member *last;   // what its contestants borrow, newest first
    struct contestant **items;
    size_t count, capacity;
};

// Adds a contestant as the last of `items`. One that has a single variant and no name is named
// after its source. The name is copied, as is a program's source. A source that is not what it
// should be is OUTCOME_BAD_INPUT.
bool contestant_set_add(struct contestant_set *set, struct contestant_spec spec,
                        struct failure *failure);
// Adds a copy of a contestant of another set, which must outlast this one.
void contestant_set_add_copy(struct contestant_set *set, const struct contestant *original);
void contestant_set_free(struct contestant_set *set);

// The contestant that defines a problem which has a `library`.
struct contestant *problem_host_contestant(const struct problem *problem);
