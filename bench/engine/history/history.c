#include "bench/engine/history/timeline.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum { DEFAULT_MOST_COMMITS = 30 };
static const double DEFAULT_PRECISION_PERCENT = 1;
// Counts have no noise, so without a least size every stray instruction would be a step.
static const double LEAST_STEP_IN_THRESHOLDS = 0.2;
static const struct change UNCHANGED = {.ratio = 1, .low = 1, .high = 1};

// Their ratio if their intervals lie apart, or else 0.
static double step_between(const struct comparison *found, const struct change *before,
                           const struct change *after) {
    double step = after->ratio / before->ratio;
    double least = LEAST_STEP_IN_THRESHOLDS * change_threshold(found, after) / 100;
    bool is_apart = after->low > before->high || after->high < before->low;
    return is_apart && fabs(step - 1) >= least ? step : 0;
}

// Two commits' times come from different moments, and a machine that has become busy can move a
// ratio. So what looks like a step in time counts only if the two commits also differ when paired.
static bool find_steps(struct timeline *timeline, size_t from, size_t to, struct failure *failure) {
    const struct comparison *found = &timeline->points[to].found;
    struct row *suspects = xcalloc(found->count, sizeof *suspects);
    struct gate_request gate = timeline->gate;
    gate.only = suspects;
    gate.needs_no_verdict = true;
    for (size_t i = 0; i < found->count; i++) {
        struct change *after = &found->changes[i];
        const struct change *before =
            from == 0 ? &UNCHANGED : find_change(&timeline->points[from].found, after, i);
        if (before == NULL) {
            continue;
        }
        double step = step_between(found, before, after);
        // On a noisy machine, wide intervals may overlap across even a large step.
        bool is_large =
            fabs(after->ratio / before->ratio - 1) > change_threshold(found, after) / 100;
        enum metric metric = change_metric(found, after);
        if (from == 0 || metric == METRIC_INSTRUCTIONS || metric == METRIC_MEMORY) {
            after->step = step;
        } else if (step > 0 || is_large) {
            suspects[gate.only_count++] = after->row;
        }
    }
    AUTO(comparison) paired = {0};
    timeline->expected += gate.only_count > 0;
    bool ok = gate.only_count == 0 || timeline_compare(timeline, gate, from, to, &paired, failure);
    for (size_t i = 0; ok && i < paired.count; i++) {
        struct change *after = find_change(found, &paired.changes[i], i);
        if (after != NULL) {
            after->step = step_between(&paired, &UNCHANGED, &paired.changes[i]);
        }
    }
    free(suspects);
    return ok;
}

// The newest commit goes first: it decides the exit code, and shows a mistake in the options.
bool history_run(const struct history_request *request, struct comparison *comparison,
                 struct failure *failure) {
    struct timeline timeline;
    timeline_open(request, DEFAULT_PRECISION_PERCENT, &timeline);
    size_t asked = request->most_commits, newest = timeline.newest;
    size_t count = timeline.expected = MIN(newest, asked > 0 ? asked : DEFAULT_MOST_COMMITS);
    const struct timeline_point *last = &timeline.points[newest];
    timeline.explains_newest = true;
    bool ok = timeline_measure(&timeline, newest, failure);
    take_notes(&last->found, comparison);
    if (ok && count < newest) {
        comparison_note(comparison,
                        "This is a sample of %zu of the %zu commits; --max-commits takes more, and "
                        "bisect finds the commit behind a step.",
                        count, newest);
    }
    for (size_t i = 1, before = 0; ok && i <= count; i++) {
        size_t index = i * newest / count;
        ok = (index == newest || timeline_measure(&timeline, index, failure)) &&
             find_steps(&timeline, before, index, failure);
        before = timeline.points[index].gap == NULL ? index : before;
    }
    ok = ok && (last->gap == NULL || fail_with(failure, OUTCOME_CANNOT, "%s", last->gap));
    timeline_close(&timeline, comparison);
    return ok;
}
