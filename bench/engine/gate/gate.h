// Measures two sides in alternation and judges each row. docs/gating.md gives the method.
#pragma once

#include "bench/engine/request.h"
#include "bench/project/build.h"
#include "bench/results/comparison.h"

// The options of a gate on another project's programs. Any text may be NULL.
struct project_request {
    bool commands; // the base and the head are shell commands
    // With this command, the sides are revisions, and their rows are the selection's contestants,
    // or the benchmarks of the program at this path.
    const char *build, *benchmarks;
    const char *folder, *prepare;
    struct name_list arguments; // for a Google Benchmark program
    bool same_output, any_output;
    const char *figure; // --figure: finds the printed number that replaces a command's time
    bool higher_is_better;
};

// Each as typed, GLOB=PERCENT, and its number.
struct row_thresholds {
    struct name_list options;
    struct real_list percents;
};

// All pointers are borrowed.
struct gate_request {
    struct request common;
    // As typed: bench executables or git revisions, or else both plugins, or with `gbench` both
    // Google Benchmark programs. A NULL head is this executable, or a project's working tree.
    const char *base, *head;
    bool gbench;
    struct project_request project;
    const char *filter; // for Google Benchmark programs, or NULL
    bool quick;
    unsigned metrics; // a bit for each, with METRIC_FIGURE for any figure; 0 for the selection's
    double threshold_percent;
    double count_threshold_percent; // if positive, the threshold for instructions
    struct row_thresholds thresholds;
    struct name_list renames; // each OLD=NEW
    struct name_list allowed;
    // Rows of an earlier comparison. If there are any, only those are measured.
    const struct row *only;
    size_t only_count;
    unsigned only_metrics; // likewise, unless it is 0
    // If positive, a row is measured past its verdict until its interval reaches no further than
    // this to either side. With `needs_no_verdict`, such an interval also ends an undecided row.
    double precision_percent;
    bool needs_no_verdict;
    bool is_steady; // a command is known to be slower in every run, so no rare one is waited for
    bool timeout_is_slow; // a head that passes the time limit is slower, and has not failed
    struct build *builds; // one for each side, which the caller keeps and closes; or NULL
};

// Whether the request replaces the suite. A problem alone only narrows it.
bool gate_chooses_workloads(const struct workload_request *request);

// The comparison's metric, which its rows have unless they name another.
enum metric gate_first_metric(const struct gate_request *request);

// Resolves the sides, lists the rows, measures them, and adds a change for each. After a failure or
// a stop signal it adds what was found until then.
bool gate_run(const struct gate_request *request, struct comparison *comparison,
              struct failure *failure);
