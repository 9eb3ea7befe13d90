// The measured commits cut the range into segments, and the segment that grew most is always the
// next to be split. So the search ends at the largest step, even where the other half holds more
// small ones.
#include "bench/engine/history/timeline.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

// A commit on the way need only be placed within this share of the whole slowdown.
static const double PLACED_SHARE = 1.0 / 8, FINEST_PERCENT = 2;
// A segment's growth is only an estimate, so one that is this share of the threshold is searched
// too.
static const double SEARCHED_SHARE = 2.0 / 3;

// From one commit whose cost is known to the next.
struct segment {
    size_t from, to;
    double growth;
};

struct bisection {
    struct timeline *timeline;
    struct gate_request explaining; // if the request asks for that
    const struct change *worst;     // in the newest commit
    double threshold_percent;
    bool *is_cleared; // for each commit: the segment up to it is not shown to be slower
    // The last segment whose own gate found more than the threshold, and what that found.
    struct segment suspect;
    struct comparison verdict;
};

static const struct change *worst_of(const struct comparison *found) {
    const struct change *worst = NULL;
    for (size_t i = 0; i < found->count; i++) {
        const struct change *change = &found->changes[i];
        if (change->verdict == VERDICT_SLOWER && !change->allowed &&
            (worst == NULL || change->ratio > worst->ratio)) {
            worst = change;
        }
    }
    return worst;
}

// The one row that is being followed. Its ratio is NAN if the commit could not run it.
static struct change row_of(const struct comparison *found) {
    return found->count > 0 ? found->changes[0]
                            : (struct change){.ratio = NAN, .verdict = VERDICT_MISSING};
}

static struct segment steepest_segment(const struct bisection *bisection) {
    const struct timeline *timeline = bisection->timeline;
    struct segment steepest = {0};
    double before = 1;
    for (size_t from = 0, to = 1; to <= timeline->newest; to++) {
        double ratio = to == timeline->newest ? bisection->worst->ratio
                                              : row_of(&timeline->points[to].found).ratio;
        if (isnan(ratio)) {
            continue;
        }
        if (!bisection->is_cleared[to] && ratio / before > steepest.growth) {
            steepest = (struct segment){from, to, ratio / before};
        }
        from = to;
        before = ratio;
    }
    return steepest;
}

// The middle of the segment's longest run of untried commits, or 0 if there is none.
static size_t next_commit(const struct timeline *timeline, struct segment segment) {
    size_t middle = 0, longest = 0;
    for (size_t i = segment.from + 1, length = 0; i < segment.to; i++) {
        length = timeline->points[i].is_tried ? 0 : length + 1;
        if (length > longest) {
            longest = length;
            middle = i - length / 2;
        }
    }
    return middle;
}

// The search chose the segment for its large estimate, so only fresh pairs can confirm it.
static bool confirm(struct bisection *bisection, struct segment segment, struct failure *failure) {
    struct comparison found = {0};
    bool ok = timeline_compare(bisection->timeline, bisection->explaining, segment.from, segment.to,
                               &found, failure);
    struct change step = row_of(&found);
    bisection->is_cleared[segment.to] = true;
    struct change *point =
        find_change(&bisection->timeline->points[segment.to].found, bisection->worst, 0);
    if (ok && point != NULL && step.low > 1) {
        point->step = step.ratio;
    }
    if (ok && step.ratio > 1 + bisection->threshold_percent / 100) {
        comparison_free(&bisection->verdict);
        bisection->verdict = found;
        bisection->suspect = segment;
    } else {
        comparison_free(&found);
    }
    return ok;
}

static bool find_step(struct bisection *bisection, struct failure *failure) {
    double least = 1 + SEARCHED_SHARE * bisection->threshold_percent / 100;
    bool ok = true;
    while (ok && worst_of(&bisection->verdict) == NULL) {
        struct segment segment = steepest_segment(bisection);
        if (segment.growth <= least) {
            break;
        }
        size_t next = next_commit(bisection->timeline, segment);
        ok = next > 0 ? timeline_measure(bisection->timeline, next, failure)
                      : confirm(bisection, segment, failure);
    }
    return ok;
}

static double percent_of(double ratio) {
    return 100 * (ratio - 1);
}

static bool note_gradual(const struct bisection *bisection, struct comparison *comparison,
                         struct failure *failure) {
    struct timeline *timeline = bisection->timeline;
    AUTO(comparison) whole = {0};
    bool ok =
        !bisection->explaining.common.selection->explain ||
        timeline_compare(timeline, bisection->explaining, 0, timeline->newest, &whole, failure);
    take_notes(&whole, comparison);
    if (ok) {
        comparison_note(comparison,
                        "%s slowed gradually: it is %+.1f%% in all, and no single commit was found "
                        "to add more than %g%%. No commit is to blame.",
                        bisection->worst->row.variant, percent_of(bisection->worst->ratio),
                        bisection->threshold_percent);
    }
    return ok;
}

static void note_step(const struct bisection *bisection, struct comparison *comparison) {
    const struct commit *commits = bisection->timeline->request->commits->items;
    struct segment segment = bisection->suspect;
    const struct commit *commit = &commits[segment.to];
    struct change step = row_of(&bisection->verdict);
    take_notes(&bisection->verdict, comparison);
    struct phrase interval =
        phrase_of("(%+.1f%% to %+.1f%%)", percent_of(step.low), percent_of(step.high));
    comparison_note(comparison, "Against %s %.12s, %s is %+.1f%% %s in %.12s: %s",
                    segment.to - segment.from == 1 ? "its parent" : "its ancestor",
                    commits[segment.from].hash.text, step.row.variant, percent_of(step.ratio),
                    isnan(step.high) ? "or more" : interval.text, commit->hash.text,
                    commit->subject);
    if (step.verdict != VERDICT_SLOWER) {
        comparison_note(comparison,
                        "That step is not shown to be more than %g%%, so no commit is "
                        "blamed; raise --budget or lower --threshold.",
                        bisection->threshold_percent);
    } else if (segment.to - segment.from > 1) {
        comparison_note(comparison,
                        "Any of the %zu commits from %.12s to that one may be to blame, "
                        "since only the last of them could be measured.",
                        segment.to - segment.from, commits[segment.from + 1].hash.text);
    } else {
        const struct history_request *request = bisection->timeline->request;
        if (commit->merged != NULL && commit->merged[0] != '\0') {
            comparison_note(comparison, "That is a merge. To go on inside it: %s%s%s",
                            request->command_start, commit->merged, request->command_end);
        }
        comparison_note(comparison, "Guilty commit: %s", commit->hash.text);
    }
}

static bool follow(struct timeline *timeline, const struct change *worst,
                   struct comparison *comparison, struct failure *failure) {
    timeline->gate.only = &worst->row;
    timeline->gate.only_count = 1;
    timeline->gate.only_metrics =
        1U << MIN(METRIC_FIGURE, change_metric(&timeline->points[timeline->newest].found, worst));
    struct bisection bisection = {
        timeline, timeline->gate, worst,
        change_threshold(&timeline->points[timeline->newest].found, worst),
        .is_cleared = xcalloc(timeline->newest + 1, sizeof(bool))};
    bisection.explaining.common.selection = timeline->request->gate.common.selection;
    double reach = pow(worst->ratio, PLACED_SHARE);
    if (timeline->gate.precision_percent == 0) {
        timeline->gate.precision_percent = fmax(FINEST_PERCENT, percent_of(reach));
    }
    // A slowdown that comes only now and then would have left a wide interval.
    timeline->gate.is_steady = worst->low * reach > worst->ratio;
    bool ok = find_step(&bisection, failure);
    if (ok && bisection.verdict.count > 0) {
        note_step(&bisection, comparison);
    } else if (ok) {
        ok = note_gradual(&bisection, comparison, failure);
    }
    comparison_free(&bisection.verdict);
    free(bisection.is_cleared);
    return ok;
}

bool bisect_run(const struct history_request *request, struct comparison *comparison,
                struct failure *failure) {
    struct timeline timeline;
    timeline_open(request, 0, &timeline);
    timeline.gate.timeout_is_slow = true;
    timeline.expected = 2 + (size_t)ceil(log2((double)timeline.newest));
    const struct timeline_point *last = &timeline.points[timeline.newest];
    bool ok = timeline_measure(&timeline, timeline.newest, failure) &&
              (last->gap == NULL || fail_with(failure, OUTCOME_CANNOT, "%s", last->gap));
    take_notes(&last->found, comparison);
    const struct change *worst = worst_of(&last->found);
    ok = ok && (worst == NULL || follow(&timeline, worst, comparison, failure));
    timeline_close(&timeline, comparison);
    return ok;
}
