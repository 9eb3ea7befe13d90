// A contestant that is someone's Google Benchmark executable, of version 1.7 to 1.9.
//
// An entry's variant is a benchmark's name. Each attempt is a fresh process that runs only that
// benchmark, and `passes` only limits how often it is repeated. It takes no batch and gives no
// answers, and `cpu_ns` is in the proportion of the whole process's CPU time to its wall time.
#pragma once

#include "bench/contestants/contestant.h"

bool gbench_create(const char *executable, double min_time_seconds, struct contestant **contestant,
                   struct failure *failure);

// Starts as {0}.
struct gbench_names {
    const char **items;
    size_t count, capacity;
    struct arena *arena;
};

// The benchmarks that match `filter` (NULL for all), each once, in the executable's order.
bool gbench_list(const char *executable, const char *filter, double time_limit_seconds,
                 struct gbench_names *names, struct failure *failure);
bool gbench_names_hold(const struct gbench_names *names, const char *name);
void gbench_names_free(struct gbench_names *names);

// Whether the name shows a setting that is meant for benchmarks with several threads.
bool gbench_suggests_threads(const char *name);
