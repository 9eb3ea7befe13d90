// Reads stored reports: the CSV, also as a spreadsheet saves it, and Google Benchmark's JSON.
#pragma once

#include "bench/results/report.h"

// All append to `report`. After a failure it may hold some of the rows, and must still be freed.

// `path` may be "-".
bool report_read_file(struct report *report, const char *path, struct failure *failure);
// The same, but a header without rows is no error: a shard may have had no workload.
bool report_read_shard(struct report *report, const char *path, struct failure *failure);
// `name` stands for the bytes in messages.
//
// Each benchmark of a foreign JSON file becomes one row: `variant` is its name, `problem` and the
// hashes are empty, `samples_ns` holds the real time of its repetitions, and one that reported an
// error is `crashed` (`skipped` if it skipped itself), with the message in `detail`.
bool report_read(struct report *report, const char *name, const char *bytes, size_t size,
                 struct failure *failure);
