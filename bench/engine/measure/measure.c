// Which group is sampled next, and for how long.
//
// Samples are short, so that there can be many. But a process that ends after a few calls never
// meets a slow path that comes every so often, such as a rehash or a flush. So after the first few
// come long ones, until they agree with the short ones. If as many long ones still do not, the
// short ones are dropped, and the group goes on with long samples only.
#include "bench/engine/measure/internal.h"

#include <stdio.h>
#include <stdlib.h>

enum { TRIAL_SAMPLES = 5, LONG_PASSES = 100 };
// A slow path may also come by the clock.
static const double LEAST_LONG_SECONDS = 0.1;
// Long samples agree with the short ones if the rows' ratios are within the first factor, or
// within a smaller threshold, and their own costs, which drift with the machine, within the second.
static const double RATIO_TOLERANCE = 1.1, COST_TOLERANCE = 1.5;

static void restart(const struct measurement *measurement, struct group *group) {
    bool has_loop = false;
    for (size_t i = 0; i < group->count; i++) {
        struct row_state *row = group->rows[i];
        samples_free(&row->samples);
        has_loop |= row->may_vary && !row->contestant->type->starts_each_pass;
    }
    group->length = has_loop && measurement->metric == METRIC_TIME ? LENGTH_OPEN : LENGTH_SHORT;
    group->suspected_at = 0;
}

static bool is_long_next(const struct group *group) {
    return group->length != LENGTH_SHORT &&
           (group->length == LENGTH_LONG || group_samples(group) >= TRIAL_SAMPLES);
}

static double long_seconds(const struct pace *pace, const struct group *group) {
    double seconds = LEAST_LONG_SECONDS;
    for (size_t i = 0; i < group->count; i++) {
        if (group->rows[i]->may_vary) {
            seconds = fmax(seconds, (double)LONG_PASSES * group->rows[i]->pass_ns / 1e9);
        }
    }
    return fmax(pace->sample, fmin(seconds, pace->long_sample));
}

// The typical ratio in the short samples and in the long ones, as logarithms.
struct typical {
    double in_short, in_long;
};

static struct typical typical_of(const double *numerators, const double *denominators,
                                 size_t count) {
    double logs[2 * TRIAL_SAMPLES];
    for (size_t i = 0; i < count; i++) {
        logs[i] = log(numerators[i] / (denominators != NULL ? denominators[i] : 1));
    }
    return (struct typical){median_of(logs, TRIAL_SAMPLES),
                            median_of(logs + TRIAL_SAMPLES, count - TRIAL_SAMPLES)};
}

static void choose_length(struct group *group) {
    double tolerance = fmin(RATIO_TOLERANCE, 1 + group->goal.threshold_percent / 100);
    size_t count = group_samples(group);
    bool agrees = true;
    for (size_t i = 0; i < group->count; i++) {
        const double *costs = group->rows[i]->samples.costs;
        struct typical cost = typical_of(costs, NULL, count);
        struct typical ratio = typical_of(costs, group->rows[0]->samples.costs, count);
        // The verdict on a large ratio is plain, so that need not be met as closely.
        double leeway = group->goal.needs_verdict ? fabs(ratio.in_short) / 10 : 0;
        agrees &= !group->rows[i]->may_vary ||
                  (fabs(cost.in_long - cost.in_short) <= log(COST_TOLERANCE) &&
                   fabs(ratio.in_long - ratio.in_short) <= fmax(log(tolerance), leeway));
    }
    if (agrees) {
        group->length = LENGTH_SHORT;
    } else if (count == (size_t)2 * TRIAL_SAMPLES) {
        group->length = LENGTH_LONG;
        for (size_t i = 0; i < group->count; i++) {
            samples_drop(&group->rows[i]->samples, TRIAL_SAMPLES);
        }
    }
}

static void keep_samples(const struct measurement *measurement, struct group *group,
                         const struct sample *samples, bool is_long) {
    for (size_t i = 0; i < group->count; i++) {
        struct row_state *row = group->rows[i];
        samples_add(&row->samples, samples[i].cost, samples[i].cpu_ns, samples[i].passes);
        // It stays that of the usual pass, so that a long sample still reaches the slow one.
        if (!is_long && measurement->metric == METRIC_TIME) {
            row->pass_ns = samples[i].cost;
        }
    }
    if (is_long && group->length == LENGTH_OPEN) {
        choose_length(group);
    }
}

// Returns whether all the rows are still running.
static bool close_rows(struct group *group) {
    size_t kept = 0, count = group->count;
    for (size_t i = 0; i < count; i++) {
        contestant_close(group->rows[i]->contestant);
        if (row_is_running(group->rows[i])) {
            group->rows[kept++] = group->rows[i];
        }
    }
    group->count = kept;
    return kept == count;
}

static bool sample_group(const struct measurement *measurement, struct group *group,
                         struct failure *failure) {
    double started = measurement->budget.now();
    enum cpu_sharing sharing = group_sharing(group);
    bool is_long = is_long_next(group);
    double seconds = is_long ? long_seconds(&measurement->pace, group) : measurement->pace.sample;
    struct sample *samples = xcalloc(group->count, sizeof *samples);
    turn_order_next(&group->order, group->count);
    bool ok = sampler_take(measurement, group, seconds, samples, failure);
    if (close_rows(group) && ok) {
        if (group_sharing(group) == sharing) {
            keep_samples(measurement, group, samples, is_long);
        } else {
            restart(measurement, group);
        }
        // An interval takes time in proportion to its samples.
        if (group_samples(group) % (1 + group_samples(group) / 64) == 0) {
            stop_rule_judge(measurement, group);
        }
    }
    free(samples);
    group->turns++;
    group->seconds += measurement->budget.now() - started;
    return ok;
}

// Groups alternate, so that drift hits them alike. One that may be slower matters most.
static struct group *next_group(const struct measurement *measurement, struct group *groups,
                                size_t count) {
    enum { SUSPECT_WEIGHT = 3 };
    struct group *next = NULL;
    double least = INFINITY;
    for (struct group *group = groups; group < groups + count; group++) {
        group->is_finished = group->is_finished || !stop_rule_wants_sample(measurement, group);
        double weight = group->weight * (stop_rule_suspects(group) ? SUSPECT_WEIGHT : 1);
        if (!group->is_finished && (double)group->turns / weight < least) {
            least = (double)group->turns / weight;
            next = group;
        }
    }
    return next;
}

static void show_progress(const struct measurement *measurement, double started,
                          const struct group *groups, size_t count, const struct group *next) {
    const struct budget *budget = &measurement->budget;
    double finished = 0, sampled = 0;
    for (const struct group *group = groups; group < groups + count; group++) {
        double least = fmax((double)group->goal.least_samples, LEAST_SAMPLES);
        finished += group->is_finished;
        sampled += fmin(1, (double)group_samples(group) / least);
    }
    double elapsed = (budget->now() - started) / fmax(budget->ends - started, 1e-9);
    double done = fmax(finished, fmin(sampled, elapsed * (double)count)) / (double)count;
    char activity[128];
    snprintf(activity, sizeof activity, "measuring %s%s", next->rows[0]->name,
             next->count > 2 ? " and others" : "");
    observer_progress(measurement->observer, measurement->share_before + done * measurement->share,
                      activity);
}

bool measure(const struct measurement *measurement, struct group *groups, size_t count,
             struct failure *failure) {
    for (size_t i = 0; i < count; i++) {
        restart(measurement, &groups[i]);
        stop_rule_judge(measurement, &groups[i]);
    }
    double started = measurement->budget.now();
    bool ok = true;
    for (struct group *next; ok && (next = next_group(measurement, groups, count)) != NULL;) {
        show_progress(measurement, started, groups, count, next);
        ok = sample_group(measurement, next, failure);
    }
    for (size_t i = 0; i < count; i++) {
        stop_rule_judge(measurement, &groups[i]);
        turn_order_free(&groups[i].order);
    }
    return ok;
}
