// Measures two builds in alternation and judges each row. docs/gating.md gives the method.
#pragma once

#include "bench/engine/request.h"
#include "bench/results/comparison.h"

// All pointers are borrowed.
struct gate_request {
    const char *base, *head; // as typed; a NULL head is this executable
    const struct workload_request *workload;
    const struct selection *selection;
    struct shard shard;
    const char *filter; // for Google Benchmark executables, or NULL
    bool quick;
    double threshold_percent;
    double budget_seconds; // NAN for the default
    const struct observer *observer;
};

// Whether the request replaces the suite. A problem alone only narrows it.
bool gate_chooses_workloads(const struct workload_request *request);

// Both add a change for each row. After a stop signal they add what was found until then.

// The sides are bench executables or git revisions, or else both plugins.
bool gate_kernels(const struct gate_request *request, struct comparison *comparison,
                  struct failure *failure);
// The sides are Google Benchmark executables.
bool gate_gbench(const struct gate_request *request, struct comparison *comparison,
                 struct failure *failure);
