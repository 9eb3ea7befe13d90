// How long a group's samples are.
//
// Samples are short, so that there can be many. But a process that ends after a few calls never
// meets a slow path that comes every so often, such as a rehash or a flush. So after the first few
// come long ones, until they agree with the short ones, and then longer ones if the budget allows.
// If several of one length still disagree, the group drops the others and keeps to that length.
#include "bench/engine/measure/internal.h"

enum { TRIAL_SAMPLES = 5, LONG_PASSES = 100 };
// A slow path may also come by the clock.
static const double LEAST_LONG_SECONDS = 0.1, MOST_LONG_SECONDS = 1;
// Long samples agree with the short ones if the rows' ratios are within the first factor, or
// within a smaller threshold, and their own costs, which drift with the machine, within the second.
static const double RATIO_TOLERANCE = 1.1, COST_TOLERANCE = 1.5;

double sample_length_seconds(const struct pace *pace, const struct group *group,
                             enum sample_length length) {
    double seconds = length == LENGTH_LONGER ? pace->longer_sample : LEAST_LONG_SECONDS;
    for (size_t i = 0; i < group->count; i++) {
        if (group->rows[i]->may_vary) {
            seconds = fmax(seconds, (double)LONG_PASSES * group->rows[i]->pass_ns / 1e9);
        }
    }
    return fmax(pace->sample, length == LENGTH_SHORT ? 0 : fmin(seconds, MOST_LONG_SECONDS));
}

// The logarithm of the median ratio of some samples, and how far from that a sample usually lies.
struct typical {
    double value, spread;
};

static struct typical typical(const double *numerators, const double *denominators, size_t first,
                              size_t end) {
    double logs[TRIAL_SAMPLES] = {0};
    for (size_t i = first; i < end; i++) {
        logs[i - first] = log(numerators[i] / (denominators != NULL ? denominators[i] : 1));
    }
    double value = median_of(logs, end - first);
    for (size_t i = 0; i < end - first; i++) {
        logs[i] = fabs(logs[i] - value);
    }
    return (struct typical){value, median_of(logs, end - first)};
}

static bool agrees_with_short_samples(const struct group *group) {
    double tolerance = log(fmin(RATIO_TOLERANCE, 1 + group->goal.threshold_percent / 100));
    size_t start = group->trial_start, end = group_samples(group);
    bool agrees = true;
    for (size_t i = 0; i < group->count; i++) {
        const double *own = group->rows[i]->samples.series[SERIES_COST],
                     *first = group->rows[0]->samples.series[SERIES_COST];
        struct typical cost = typical(own, NULL, 0, TRIAL_SAMPLES);
        struct typical ratio = typical(own, first, 0, TRIAL_SAMPLES);
        // Noise is no disagreement, and the verdict on a large ratio is plain in any case.
        double leeway =
            fmax(2 * ratio.spread, group->goal.needs_verdict ? fabs(ratio.value) / 10 : 0);
        agrees &=
            !group->rows[i]->may_vary ||
            (fabs(typical(own, NULL, start, end).value - cost.value) <=
                 log(COST_TOLERANCE) + 2 * cost.spread &&
             fabs(typical(own, first, start, end).value - ratio.value) <= fmax(tolerance, leeway));
    }
    return agrees;
}

void sample_length_choose(const struct pace *pace, struct group *group) {
    size_t count = group_samples(group);
    if (group->length == LENGTH_SHORT ? count == TRIAL_SAMPLES : agrees_with_short_samples(group)) {
        group->is_on_trial = group->length == LENGTH_SHORT ||
                             sample_length_seconds(pace, group, LENGTH_LONGER) >=
                                 2 * sample_length_seconds(pace, group, group->length);
        group->length = group->is_on_trial ? group->length + 1 : LENGTH_SHORT;
        group->trial_start = count;
    } else if (group->length != LENGTH_SHORT && count == group->trial_start + TRIAL_SAMPLES) {
        group->is_on_trial = false;
        for (size_t i = 0; i < group->count; i++) {
            samples_drop(&group->rows[i]->samples, group->trial_start);
        }
    }
}
