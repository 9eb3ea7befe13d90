// A contestant that is someone's Google Benchmark program, of version 1.7 or later.
//
// Its catalog lists its benchmarks, a second of one name as "name#2". It takes no batch and gives
// no answers. Each run is a fresh process with one benchmark.
#pragma once

#include "bench/contestants/contestant.h"

// Lists the benchmarks that match `filter` (NULL for all) into `catalog`. That and `path` are
// borrowed. Destroy `*contestant` whatever is returned.
bool gbench_create(const struct contestant_spec *spec, const char *path, const char *filter,
                   double time_limit, struct catalog *catalog, struct contestant **contestant,
                   struct failure *failure);
