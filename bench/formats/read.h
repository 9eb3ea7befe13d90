// Reads stored reports and comparisons: the CSV, also as a spreadsheet saves it, bench's JSON, and
// any other program's Google Benchmark JSON.
//
// All append. After a failure the result may hold some of the rows, and must still be freed.
#pragma once

#include "bench/results/comparison.h"

// These two refuse a comparison, and a file without rows. `path` may be "-".
bool report_read_file(struct report *report, const char *path, struct failure *failure);
// `name` stands for the bytes in messages.
//
// Each benchmark of a foreign JSON file becomes one row: `variant` is its name, `problem` and the
// hashes are empty, `samples_ns` holds the real time of its repetitions, and one that reported an
// error is `crashed` (`skipped` if it skipped itself), with the message in `detail`.
bool report_read(struct report *report, const char *name, const char *bytes, size_t size,
                 struct failure *failure);

// Starts as {0}. The comparison borrows the names of its extra columns from the report.
struct stored {
    struct report report;
    struct comparison comparison;
    bool foreign; // the last file was another program's, of which the rows keep only a part
};

// Reads either kind. A header without rows is no error: a shard may have had no workload.
bool stored_read_file(struct stored *stored, const char *path, struct failure *failure);
void stored_free(struct stored *stored);
