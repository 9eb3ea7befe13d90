// Result rows, as the CSV report's columns describe them, and the report that owns them.
#pragma once

#include "bench/base/failure.h"
#include "bench/base/memory.h"

#include <math.h>
#include <stddef.h>
#include <stdint.h>

// columns.c has the names of these two, in the same order.
enum row_status { ROW_OK, ROW_WRONG, ROW_CRASHED, ROW_TIMEOUT, ROW_SKIPPED, ROW_UNVERIFIED };
enum row_kind { KIND_KERNEL, KIND_PROCESS };
// A report has only the first two. The last three are figures that a command prints: a cost, a
// time, and a rate, of which more is better.
enum metric {
    METRIC_TIME,
    METRIC_INSTRUCTIONS,
    METRIC_MEMORY,
    METRIC_CPU,
    METRIC_FIGURE,
    METRIC_FIGURE_TIME,
    METRIC_FIGURE_RATE
};

// What is not known is "" in a text, NAN in a double, and this in an integer.
#define UNKNOWN_COUNT INT64_C(-1)

static inline double count_value(int64_t count) {
    return count < 0 ? NAN : (double)count;
}

struct row {
    const char *problem, *variant, *isa;
    enum row_kind kind;
    int64_t threads;

    const char *shape, *input;
    int64_t n, m, batch, seed;
    double density;

    enum row_status status;
    const char *detail;
    unsigned caveats; // of caveat.h, each of which also has a sentence in `detail`

    // One pass over the whole batch.
    double mean_ns, ci_low_ns, ci_high_ns, median_ns, min_ns, cpu_ns, read_floor_ns;
    double ns_per_case, ns_per_item, speedup;
    double speedup_low, speedup_high; // only where the samples are paired
    const char *baseline;
    int64_t memory_bytes, resident_bytes, instructions;
    int64_t mispredicts, cache_misses; // simulated
    double user_ns, system_ns;         // the parts of a command's cpu_ns
    int64_t output_bytes;
    double answer_mean;
    const char *item_name; // what ns_per_item counts
    const char *input_hash, *answer_hash;
    const double *samples_ns;
    size_t sample_count;

    const char *cpu, *compiler, *flags, *build_type, *commit, *timestamp, *command;

    // The values of the report's first `extra_count` extra columns.
    const char *const *extras;
    size_t extra_count;
};

// Starts as {0}. Owns all that its rows point to.
struct report {
    struct row *rows;
    size_t count, capacity;
    // Columns that were read but are not known to this build; they are written back.
    const char **extra_names;
    size_t extra_count;
    struct arena *arena;
};

// A row in which nothing is known.
struct row row_blank(void);
const char *row_status_name(enum row_status status);
// The problem of the rows of `--commands`. Such a row's `flags` is its name before the parameters
// were put in, and its `shape` has their values, as in "level=3,threads=2".
#define COMMANDS_PROBLEM "commands"
bool row_is_command(const struct row *row);
// Whether the status is one that has times: ok or unverified.
bool row_is_measured(const struct row *row);
// Whether it is one that means exit 3: wrong, crashed or timeout.
bool row_has_failed(const struct row *row);
// Nanoseconds or instructions for one pass; NAN unless the row is measured and has that figure.
double row_cost(const struct row *row, enum metric metric);
// What these rows are ranked by: instructions when they were counted and no row has a time.
enum metric rows_metric(const struct row *const *rows, size_t count);
// Sets the samples (borrowed), and from them the mean with its interval, the median, the minimum,
// and the times per case and per item. `batch` must be set.
void row_set_samples(struct row *row, const double *samples_ns, size_t count, uint64_t items);

// Makes `copy` a deep copy whose texts live in `*arena`. A NULL text becomes "".
// Equal texts are shared with any `earlier` row of that arena.
void row_copy(struct row *copy, const struct row *row, const struct row *earlier,
              struct arena **arena);

// Appends a deep copy.
void report_add(struct report *report, const struct row *row);
void report_free(struct report *report);
