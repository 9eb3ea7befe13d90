#include "bench/engine/history/timeline.h"

#include <sys/param.h>

enum { DEFAULT_MOST_COMMITS = 30 };
static const double DEFAULT_PRECISION_PERCENT = 1;

// The newest commit goes first: it decides the exit code, and shows a mistake in the options.
static bool measure_sample(struct timeline *timeline, struct comparison *comparison,
                           struct failure *failure) {
    size_t asked = timeline->request->most_commits, newest = timeline->newest;
    size_t count = timeline->expected = MIN(newest, asked > 0 ? asked : DEFAULT_MOST_COMMITS);
    const struct timeline_point *last = &timeline->points[newest];
    timeline->explains_newest = true;
    bool ok = timeline_measure(timeline, newest, failure) &&
              take_notes(&last->found, comparison, failure) &&
              (count == newest ||
               comparison_note(comparison, failure,
                               "This is a sample of %zu of the %zu commits; --max-commits takes "
                               "more, and bisect finds the commit behind a step.",
                               count, newest));
    for (size_t i = 1; ok && i < count; i++) {
        ok = timeline_measure(timeline, i * newest / count, failure);
    }
    return ok && (last->gap == NULL || fail_with(failure, OUTCOME_CANNOT, "%s", last->gap));
}

bool history_run(const struct history_request *request, struct comparison *comparison,
                 struct failure *failure) {
    struct timeline timeline;
    bool ok = timeline_open(request, DEFAULT_PRECISION_PERCENT, &timeline, failure) &&
              measure_sample(&timeline, comparison, failure);
    return timeline_close(&timeline, comparison, failure) && ok;
}
