// What `gate` and `compare` find: for each row, how the head differs from the base.
#pragma once

#include "bench/results/report.h"

enum verdict {
    VERDICT_SLOWER,
    VERDICT_FASTER,
    VERDICT_SAME,
    VERDICT_INCONCLUSIVE,
    VERDICT_NEW,
    VERDICT_MISSING,
};
extern const char *const VERDICT_NAMES[]; // in that order, and then NULL

// Ends the detail of a change that `fails_alike`, which is how a stored comparison keeps that.
#define FAILS_ALIKE "; the head fails alike"

// How far a process's resident memory varies with where its code and data happen to be mapped.
#define MEMORY_SLACK_BYTES (256 << 10)

struct change {
    // The key and the workload; the head's row, or the base's if it is missing from the head.
    // A status of wrong, crashed or timeout makes the comparison exit 3.
    struct row row;
    double base, head;       // the cost of one pass; NAN if not known
    double ratio, low, high; // head / base and its interval, or for a rate the inverse; or NAN
    double cpu_ns[2], memory_bytes[2]; // of the base and the head in the same runs; 0 if not known
    int64_t pairs;                     // pairs of processes measured, or UNKNOWN_COUNT
    enum verdict verdict;
    bool allowed;       // named by --allow: reported, but does not fail
    bool fails_alike;   // in the base as in the head, which --allow also excuses
    bool is_lost;       // skipped though the base ran it, as is any skipped row with a `base`
    bool has_threshold; // of its own, in place of the comparison's
    double threshold_percent;
    bool has_metric; // likewise
    enum metric metric;
    // Full hashes, and the head commit's subject; NULL or "" if not known. The machine and the time
    // are the row's `cpu` and `timestamp`.
    const char *base_commit, *head_commit, *subject;
    size_t commit_number; // in a history, how many commits the head is after the base; else 0
    double step; // if positive, the head's confirmed ratio to the commit measured before it
};

// The cost of a function, or of a stack, on each side.
struct move {
    const char *name;
    double base, head;
};

// A row's sampled stacks in the order of their names, which have a line for each function.
struct flame {
    const char *title;
    struct move *stacks;
    size_t count;
    struct flame *next;
};

// Starts as {0}. Owns all that its changes and notes point to.
struct comparison {
    struct change *changes;
    size_t count, capacity;
    const char **notes; // warnings and advice, one sentence each
    size_t note_count, note_capacity;
    struct flame *flames;              // which no stored form keeps
    const char *base_name, *head_name; // borrowed
    enum metric metric;
    double threshold_percent;
    bool strict;
    // Borrowed: the columns of a stored comparison that this build does not know.
    const char *const *extra_names;
    size_t extra_count;
    struct arena *arena;
};

// Inconclusive, with nothing known.
struct change change_blank(void);
// `low` and `high` bound head / base. Slower if all of the interval is above 1 + threshold, faster
// if all is below 1 / (1 + threshold), and otherwise same if none of it is above 1 + threshold.
enum verdict verdict_from_interval(double low, double high, double threshold_percent);
double change_threshold(const struct comparison *comparison, const struct change *change);
enum metric change_metric(const struct comparison *comparison, const struct change *change);
// As --metric has it, or "figure".
const char *metric_name(enum metric metric);
// Its verdict for people, to whom more memory is larger, not slower; or the status of a failed row.
const char *change_word(const struct comparison *comparison, const struct change *change);
// The ratio of its CPU time or its memory, if that has moved past the threshold and is not what the
// row itself compares; or else NAN.
double change_in(const struct comparison *comparison, const struct change *change,
                 enum metric metric);
// Equal for the same row and metric of two commits.
int change_order(const struct change *first, const struct change *second);
// Its row failed, and --allow does not excuse that.
bool change_has_failed(const struct change *change);

// Appends a deep copy.
void comparison_add(struct comparison *comparison, const struct change *change);
// Appends a deep copy, in place of any of that title.
void comparison_add_flame(struct comparison *comparison, struct flame flame);
// Unless it has that note already.
void comparison_note(struct comparison *comparison, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
// Whether one of the globs matches `variant` or `problem/variant`.
bool row_matches_any(const struct row *row, const char *const *globs, size_t count);
// Marks the changes whose rows match one of them.
void comparison_allow(struct comparison *comparison, const char *const *globs, size_t count);
// The greatest commit number, which is 0 unless the comparison is a history. That commit's changes
// alone decide the outcome.
size_t comparison_newest_commit(const struct comparison *comparison);
// The exit code, with one sentence that explains it in `reason`, which may be NULL if `size` is 0.
enum outcome comparison_outcome(const struct comparison *comparison, char *reason, size_t size);
void comparison_free(struct comparison *comparison);
