// One interface over all that can be raced: a worker process, a command, a foreign benchmark, or
// a test's fake.
//
// A function returns false only when bench itself cannot go on, or a stop signal has arrived. What
// goes wrong with the contestant is the attempt's status, after which it can be used again.
#pragma once

#include "bench/problems/problem.h"
#include "bench/results/report.h"

#include <math.h>

// Which of a contestant's kernels to run, and how. Names, since the other side may be another
// build. A plugin or a command has one kernel and looks only at `threads`.
struct entry {
    const char *variant, *isa;
    int threads;
};

// For one pass; for a command, one case.
struct limits {
    double seconds;
    uint64_t memory_bytes;
};

struct attempt {
    enum row_status status; // wrong only if there is no answer: the engine judges those
    bool unknown_entry;     // skipped because this contestant has no such kernel
    bool out_of_memory;     // crashed because its resident memory passed the limit
    char detail[512];
    int64_t failed_case;    // where it crashed or timed out, or UNKNOWN_COUNT
    double wall_ns, cpu_ns; // for one pass
    int64_t memory_bytes, instructions;
    uint64_t answer_hash; // of the last pass
};

// Ok, with nothing known.
static inline struct attempt attempt_blank(void) {
    return (struct attempt){.status = ROW_OK,
                            .failed_case = UNKNOWN_COUNT,
                            .wall_ns = NAN,
                            .cpu_ns = NAN,
                            .memory_bytes = UNKNOWN_COUNT,
                            .instructions = UNKNOWN_COUNT};
}

struct contestant;

struct contestant_type {
    // Starts it afresh. May follow `close`, which is how the gate gets new processes.
    bool (*open)(struct contestant *self, struct failure *failure);
    // The batch is borrowed until the next `load` or `close`.
    bool (*load)(struct contestant *self, const struct batch *batch, struct failure *failure);
    // One pass, with memory counted and a rough time. `answers` has room for each case.
    bool (*answers)(struct contestant *self, const struct entry *entry, const struct limits *limits,
                    uint64_t *answers, struct attempt *attempt, struct failure *failure);
    // Measures `passes` passes in a row.
    bool (*sample)(struct contestant *self, const struct entry *entry, const struct limits *limits,
                   uint64_t passes, struct attempt *attempt, struct failure *failure);
    // Ends its processes. Does nothing if it is not open.
    void (*close)(struct contestant *self);
    // Closes and frees it.
    void (*destroy)(struct contestant *self);
};

// The first member of each implementation's own struct.
struct contestant {
    const struct contestant_type *type;
    enum row_kind kind;
};
