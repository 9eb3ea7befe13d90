// Sorts the entries of Google Benchmark's JSON, of any version, by the benchmark that they
// describe.
#pragma once

#include "bench/formats/json_text.h"

// Gives the object `benchmarks` a list of entries for each benchmark, in the order in which they
// were registered. A second benchmark of one name is "name#2". Aggregates of old versions gain the
// members that mark them in new ones, and complexity fits are left out. `file` is for messages.
bool gbench_group_entries(const char *file, json_t *entries, json_t *benchmarks,
                          struct failure *failure);

bool gbench_is_aggregate(const json_t *entry);
// 0 for an unknown unit.
double gbench_nanoseconds_per_unit(const json_t *entry);
