// A row while it is verified and measured: one variant of one contestant, and its results so far.
#pragma once

#include "bench/engine/request.h"
#include "bench/engine/workload.h"

// A sample's series: the measured cost, and for a timed row its CPU time and memory. A series for
// each of the row's figures follows these.
enum { SERIES_COST, SERIES_CPU, SERIES_MEMORY, SERIES_FIGURES };

// A row's samples. Each has the mean costs of a pass in one fresh process.
struct samples {
    double **series;
    size_t width, count; // of series, and of samples in each
    double passes;       // in all the samples together
};

void samples_add(struct samples *samples, const double *costs, size_t width, double passes);
// Drops the first `count`.
void samples_drop(struct samples *samples, size_t count);
void samples_free(struct samples *samples);

struct row_state {
    struct contestant *contestant;      // borrowed
    const struct catalog_item *variant; // NULL for the read floor
    const char *name;
    struct entry entry;
    struct limits limits;
    // By clock_seconds, or 0. A pass that is stopped there leaves the row skipped and cut off.
    double deadline;
    bool is_cut_off;
    bool may_vary; // its cost may change from call to call, as all but a built-in variant's may
    // Whether passing the time or memory limit only skips the row; at first, all but users' code.
    bool may_time_out, may_run_out;

    enum row_status status; // only ok and unverified go on
    char detail[640];
    int64_t failed_case; // from 0, or UNKNOWN_COUNT
    bool differs;        // it is wrong because that case's answer is not the expected one
    size_t failed_byte;  // where in that answer

    bool has_answered, uses_threads;
    bool is_finished;              // it has enough samples to be reported
    bool is_moved;                 // its samples cycle through the placements of its code
    bool runs_alone;               // never at the same time as another row
    bool failed_at_once;           // while another row ran, as `detail` tells
    const struct buffer *output;   // the start of what a command printed; its contestant's
    const struct figures *printed; // in that output, likewise
    const struct figures *figures; // those that every run must print, or NULL
    bool output_varies;            // from run to run
    bool warms_up;                 // as in struct task
    uint64_t answer_hash;
    int64_t memory_bytes, resident_bytes;
    // The most in any attempt, also one that failed; 0 if not known.
    double slowest_ns;
    int64_t peak_bytes;
    double pass_ns; // the latest estimate
    size_t placement;
    double threshold_percent; // a larger difference between placements is reported
    struct samples samples;
    struct counts counts;
    const char *counted_isa;  // for simulated counts
    size_t verified_cases;    // of a program, or 0
    int64_t output_bytes;     // of a command
    double cpu_ns, system_ns; // sums over its attempts, which tell the kernel's share
    double wall_ns, wait_ns;  // sums, which tell how much of the time it waited for a CPU
};

// On one thread, and on the best instruction set.
struct row_state row_create(struct contestant *contestant, const struct catalog_item *variant,
                            struct limits limits);
struct task row_task(const struct row_state *row, const struct batch *batch);

bool row_is_running(const struct row_state *row);
void row_set_status(struct row_state *row, enum row_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Whether the attempt succeeded. If not, the row gets the status that this means for it.
bool row_accept(struct row_state *row, const struct attempt *attempt);
// Whether its deadline has passed.
bool row_is_late(const struct row_state *row);
void row_cut_off(struct row_state *row);
// Runs a row that brings its own input, and records the result. `trace` may be NULL; if it comes
// back void, the row has run without it.
bool row_run_once(struct row_state *row, struct trace *trace, struct failure *failure);

// Starts as {0}. Free `items`.
struct row_list {
    struct row_state *items;
    size_t count, capacity;
};

void row_list_add(struct row_list *list, const struct row_state *row);

// Whether --variant or --baseline asks for it.
bool variant_is_selected(const struct selection *selection, const char *name);

// Appends a contestant's rows on a workload. --variant and --isa select among a build's variants;
// one on an instruction set that it cannot run is `skipped`. Without --threads, a built-in variant
// also runs on all threads if it has that many `cases` to spread, and so does any that uses threads
// within a case. Programs and instruction counts take one thread.
void row_list_select(const struct selection *selection, const struct workload *workload,
                     struct contestant *contestant, size_t cases, struct row_list *list);
