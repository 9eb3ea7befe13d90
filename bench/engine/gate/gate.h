// Measures two sides in alternation and judges each row. docs/gating.md gives the method.
#pragma once

#include "bench/engine/request.h"
#include "bench/results/comparison.h"

// All pointers are borrowed.
struct gate_request {
    struct request common;
    // As typed: bench executables or git revisions, or else both plugins, or with `gbench` both
    // Google Benchmark programs. A NULL head is this executable.
    const char *base, *head;
    bool gbench;
    const char *filter; // for Google Benchmark programs, or NULL
    bool quick;
    double threshold_percent;
    struct name_list allowed;
    // If there are any, only the rows of an earlier comparison that these name are measured.
    const struct row *only;
    size_t only_count;
    // If positive, a row is measured past its verdict until its interval reaches no further than
    // this to either side. With `needs_no_verdict`, such an interval also ends an undecided row.
    double precision_percent;
    bool needs_no_verdict;
    bool *head_is_broken; // or NULL; set when the gate fails because the head does not build
};

// Whether the request replaces the suite. A problem alone only narrows it.
bool gate_chooses_workloads(const struct workload_request *request);

// Resolves the sides, lists the rows, measures them, and adds a change for each. After a failure or
// a stop signal it adds what was found until then.
bool gate_run(const struct gate_request *request, struct comparison *comparison,
              struct failure *failure);
