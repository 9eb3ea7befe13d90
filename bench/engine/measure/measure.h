// The one measuring core, under races, gates, histories and bisects:
//
//     groups of rows -> sampler -> costs -> estimate -> stop rule
//
// The rows of a group take turns, so that whatever slows the machine slows them alike. Each sample
// comes from fresh processes, since each process of a program has a speed of its own. Samples cycle
// through the placements of the code, since its address changes its speed too.
// docs/measuring.md gives the method.
#pragma once

#include "bench/base/text.h"
#include "bench/engine/row_state.h"
#include "bench/results/comparison.h"
#include "bench/stats/stats.h"

// The fewest samples that give a 95% interval.
enum { LEAST_SAMPLES = 7 };
// Rows that wait for a CPU for more than this share of the time are on a busy machine.
#define BUSY_SHARE 0.1
// The share of a budget that one longer sample of all the rows may take.
#define LONGER_SAMPLE_SHARE 0.125

// When a group has been measured enough.
struct goal {
    double threshold_percent; // of its first judgement, or NAN
    bool needs_verdict;
    size_t rivals; // how many judgements are made together, and might raise a false alarm
    double precision_percent; // how far an interval may reach to either side; 0 for any
    size_t least_samples;
    bool takes_no_more; // than `least_samples`
};

// One cost of a gate's row, tested against its threshold. Starts with the first three members set.
struct judgement {
    size_t series;
    double threshold_percent;
    bool is_allowed; // to be slower
    struct estimate ratio;
    enum verdict verdict;
    const char *doubt;   // why the verdict is inconclusive, or ""
    size_t suspected_at; // the sample count when it first seemed slower, or 0
};

// A gate is blank while no row is decided or looks slower.
enum gate_state { GATE_BLANK, GATE_OPEN, GATE_FAILED, GATE_STATE_COUNT };

// Starts with the members up to `judgement_count` set. Each row holds its own samples.
struct group {
    struct row_state **rows; // the others are compared with the first; one that fails is removed
    size_t count;
    const struct batch *batch; // NULL for rows that bring their own input
    struct goal goal;
    double weight; // its share of the samples, beside other groups
    // Of the second row against the first, each on a series of its own. A race has none.
    struct judgement *judgements;
    size_t judgement_count;

    double precision_percent; // the widest side of any row's interval, or NAN
    bool is_finished;

    // Private to the measuring core.
    struct turn_order order;
    size_t turns;          // tries at a sample, of which some may have been dropped
    size_t kept;           // samples taken, including those that were dropped later
    size_t placements;     // how many the samples cycle through
    double seconds;        // that the tries took
    double weighted_turns; // the group with the fewest is next
    enum gate_state gate;  // if this were its only row
    double sampled_until[GATE_STATE_COUNT]; // for each state of the whole gate
    // While `is_on_trial`, the samples from `trial_start` on test whether this length is needed.
    enum sample_length { LENGTH_SHORT, LENGTH_LONG, LENGTH_LONGER } length;
    bool is_on_trial;
    size_t trial_start;
};

// How long a row runs in a sample, in seconds.
struct pace {
    double sample, slice; // in all, and in one turn; but at least one pass
    double longer_sample; // the most for a longer sample, which looks for a rare slow path
};

// Times are on `now`'s clock, in seconds. A group gets the samples that an interval needs even
// after the end, unless that is a hard one.
struct budget {
    double (*now)(void);
    double ends;
    double overtime_ends; // for undecided groups that the gate's exit code depends on
    bool is_hard;
};

struct measurement {
    enum metric metric;
    bool simulates;     // a count also simulates the branch predictor and the cache
    bool is_whole_gate; // no other rows are measured before or after these
    struct pace pace;
    struct budget budget;
    const struct observer *observer;
    double share_before, share; // of the whole work, for the progress bar
};

// Samples the groups in alternation until each has reached its goal or the budget ends, and leaves
// no process behind. After a failure they hold what was found until then.
bool measure(const struct measurement *asked, struct group *groups, size_t count,
             struct failure *failure);

// Printed once if any contestant `is_unmoved`.
#define UNMOVED_NOTE                                                                               \
    "Code that bench cannot relink, such as a ready-made program, is timed at one address only."
// If a timed row's placements differ by more than its threshold, their range; or else "".
struct phrase placing_describe(const struct row_state *row);

// Counts one pass under Valgrind into the row's `counts`, unless the row fails.
bool measure_counts(struct row_state *row, const struct batch *batch, bool simulates,
                    struct failure *failure);
