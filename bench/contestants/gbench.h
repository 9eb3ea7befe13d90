// A contestant that is someone's Google Benchmark program, of version 1.7 or later.
//
// Its catalog lists its benchmarks, a second of one name as "name#2". It takes no batch and gives
// no answers, and is run with the functions here: each run is a fresh process.
#pragma once

#include "bench/contestants/contestant.h"
#include "bench/results/comparison.h"

// Lists the benchmarks that match `filter` (NULL for all) into `catalog`. That and `path` are
// borrowed. Destroy `*contestant` whatever is returned.
bool gbench_create(const struct contestant_spec *spec, const char *path, const char *filter,
                   double time_limit, struct catalog *catalog, struct contestant **contestant,
                   struct failure *failure);

enum { GBENCH_AT_ONCE = 12 };

struct gbench_run {
    const struct catalog_item *benchmarks[GBENCH_AT_ONCE];
    size_t count;
    double min_time, warm_up; // seconds, unless a benchmark sets its own
    int repetitions;
    bool is_cold; // no warm-up, in which the library would drop an error
};

// A run that has been started. A program may have several at once. Starts as {0}.
struct gbench_process {
    struct contestant *contestant;
    struct gbench_run run;
    struct process *process;
    struct buffer report_path; // the report goes to a file, since a benchmark may print anything
};

// What the run may take if no single call takes more than `seconds`.
double gbench_time_limit(const struct gbench_run *run, double seconds);
// Stop `started` whatever is returned.
bool gbench_start(struct contestant *self, const struct gbench_run *run,
                  struct gbench_process *started, struct failure *failure);
// Once its process has ended, fills an attempt for each benchmark. One that has no result and may
// not be to blame for that is an `unknown_entry`: if a process of several fails, all are, and the
// likeliest culprit also has the failure, with how long the process lasted. `used_threads` is true
// of the whole process.
bool gbench_read(const struct gbench_process *started, struct attempt *attempts,
                 struct failure *failure);
void gbench_stop(struct gbench_process *started);

// Whether the benchmark reports a time of its own making.
bool gbench_times_itself(const char *name);

// What to multiply the benchmark's real time by, for it to mean what the other program's does.
// Version 1.9.0 stopped dividing it by the number of threads. Both must have run it.
double gbench_time_factor(const struct contestant *self, const struct contestant *other,
                          const char *name);
// Says where that was allowed for, or could not be.
bool gbench_note_versions(const struct contestant *base, const struct contestant *head,
                          struct comparison *comparison, struct failure *failure);
