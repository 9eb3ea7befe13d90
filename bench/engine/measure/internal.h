// What the parts of the measuring core share.
#pragma once

#include "bench/base/placement.h"
#include "bench/engine/measure/measure.h"

// A row's costs in one set of fresh processes. Costs are means over its passes.
struct sample {
    double cost, cpu_ns, passes, memory_bytes;
    const struct figures *figures; // of a command's last run
};

// How a group's rows use the machine. Samples that were taken in different ways never mix.
enum cpu_sharing {
    SHARING_AT_ONCE, // all run at once on one CPU, where their contestant can do that
    SHARING_IN_TURN, // on one CPU, since virtual CPUs differ in speed
    SHARING_NONE,    // in turn, with all CPUs
};

enum cpu_sharing group_sharing(const struct group *group);

// Fills a sample for each row, in which a timed row runs for about `seconds`. The samples mean
// nothing if a row has stopped running, or the group's sharing has changed.
bool sampler_take(const struct measurement *measurement, struct group *group, double seconds,
                  struct sample *samples, struct failure *failure);

// Links the rows' placements if need be, and sets how many the group has.
bool placing_prepare(const struct measurement *measurement, struct group *group,
                     struct failure *failure);
bool placing_set(struct group *group, size_t placement, struct failure *failure);

// For how long each row runs in a sample of that length.
double sample_length_seconds(const struct pace *pace, const struct group *group,
                             enum sample_length length);
// Call it after each sample while the group's length is on trial. It may drop samples.
void sample_length_choose(const struct pace *pace, struct group *group);

// Updates the group's estimate, precision and verdict from its rows' samples.
void stop_rule_judge(const struct measurement *measurement, struct group *group);
// Sets when, and until when, the group is sampled next. Call it after every try at a sample.
void stop_rule_plan(const struct measurement *measurement, struct group *group);

// It falls only by degrees. On a busy machine one reading can take a sleep for a wait, and a slice
// of as many passes as that allows would take minutes.
static inline void revise_pass_time(struct row_state *row, double ns) {
    row->pass_ns = fmax(ns, row->pass_ns / 4);
}

static inline size_t group_samples(const struct group *group) {
    return group->count > 0 ? group->rows[0]->samples.count : 0;
}

// Samples are judged only in whole rounds of this many, in which no placement is favoured.
static inline size_t group_round(const struct group *group) {
    return group->placements > 1 ? ROUND_PLACEMENTS : 1;
}
