#include "bench/engine/history/timeline.h"

#include "bench/base/text.h"

#include <math.h>
#include <stdlib.h>

void timeline_open(const struct history_request *request, double default_precision_percent,
                   struct timeline *timeline) {
    double precision = request->gate.common.selection->precision_percent;
    *timeline =
        (struct timeline){.request = request,
                          .gate = request->gate,
                          .points = xcalloc(request->commits->count, sizeof *timeline->points),
                          .newest = request->commits->count - 1};
    timeline->unexplained = *request->gate.common.selection;
    timeline->unexplained.explain = false;
    timeline->gate.common.selection = &timeline->unexplained;
    timeline->gate.builds = timeline->builds;
    timeline->gate.precision_percent = isnan(precision) ? default_precision_percent : precision;
}

static void pass_progress(void *state, double share_done, const char *activity) {
    const struct timeline *timeline = state;
    double runs = fmax((double)timeline->expected, (double)timeline->done + 1);
    observer_progress(timeline->request->gate.common.observer,
                      ((double)timeline->done + share_done) / runs, activity);
}

static void pass_note(void *state, const char *message) {
    const struct timeline *timeline = state;
    observer_note(timeline->request->gate.common.observer, message);
}

bool timeline_compare(struct timeline *timeline, struct gate_request gate, size_t base, size_t head,
                      struct comparison *found, struct failure *failure) {
    const struct commit *commits = timeline->request->commits->items;
    const struct observer observer = {timeline, pass_progress, pass_note};
    gate.common.observer = &observer;
    gate.base = commits[base].hash.text;
    gate.head = commits[head].hash.text;
    // In another commit, a chosen row may fall to another shard.
    gate.common.shard = gate.only_count > 0 ? (struct shard){0} : gate.common.shard;
    observer_note(&observer, phrase_of("commit %zu of %zu: %.12s against %.12s", head,
                                       timeline->newest, gate.head, gate.base)
                                 .text);
    *found = (struct comparison){.metric = gate_first_metric(&gate),
                                 .threshold_percent = gate.threshold_percent};
    bool ok = timeline->request->run_gate(&gate, found, failure);
    timeline->done++;
    return ok;
}

bool timeline_measure(struct timeline *timeline, size_t index, struct failure *failure) {
    struct timeline_point *point = &timeline->points[index];
    struct gate_request gate = timeline->gate;
    struct failure cause = {0};
    if (timeline->explains_newest && index == timeline->newest) {
        gate.common.selection = timeline->request->gate.common.selection;
    }
    gate.needs_no_verdict = index != timeline->newest;
    point->is_tried = timeline_compare(timeline, gate, 0, index, &point->found, &cause);
    if (point->is_tried) {
        return true;
    }
    comparison_free(&point->found);
    // Once the options have worked for the newest commit, bad input is this commit's doing: it may
    // lack the program, or the variant.
    bool options_work = timeline->points[timeline->newest].found.count > 0;
    if (!timeline->builds[SIDE_HEAD].is_broken &&
        !(options_work && cause.outcome != OUTCOME_CANNOT)) {
        return fail_with(failure, cause.outcome, "%s", cause.message);
    }
    point->gap = arena_text(&timeline->gaps, cause.message);
    point->is_tried = true;
    return true;
}

struct change *find_change(const struct comparison *found, const struct change *like, size_t hint) {
    for (size_t i = 0; i < found->count; i++) {
        struct change *change = &found->changes[(hint + i) % found->count];
        if (change_order(change, like) == 0) {
            return change;
        }
    }
    return NULL;
}

void take_notes(const struct comparison *from, struct comparison *comparison) {
    for (size_t i = 0; i < from->note_count; i++) {
        comparison_note(comparison, "%s", from->notes[i]);
    }
    for (const struct flame *flame = from->flames; flame != NULL; flame = flame->next) {
        comparison_add_flame(comparison, *flame);
    }
}

// A gap has no rows of its own, and takes those of `model`.
static void add_point(const struct timeline *timeline, size_t index, const struct comparison *model,
                      struct comparison *comparison) {
    const struct commit *commits = timeline->request->commits->items;
    const struct timeline_point *point = &timeline->points[index];
    const struct comparison *rows = point->gap != NULL ? model : &point->found;
    for (size_t i = 0; i < rows->count; i++) {
        struct change change = rows->changes[i];
        if (point->gap != NULL) {
            change.row.status = ROW_SKIPPED;
            change.row.detail = point->gap;
            change.base = change.head = change.ratio = change.low = change.high = change.step = NAN;
            change.pairs = UNKNOWN_COUNT;
            change.verdict = VERDICT_INCONCLUSIVE;
        }
        change.base_commit = commits[0].hash.text;
        change.head_commit = commits[index].hash.text;
        change.subject = commits[index].subject;
        change.commit_number = index;
        comparison_add(comparison, &change);
    }
}

void timeline_close(struct timeline *timeline, struct comparison *comparison) {
    // Between the ends, bisect follows only one of the newest commit's rows.
    const struct comparison *model = &timeline->points[timeline->newest].found;
    for (size_t i = 1; i < timeline->newest; i++) {
        model = timeline->points[i].found.count > 0 ? &timeline->points[i].found : model;
    }
    for (size_t i = 1; i <= timeline->newest; i++) {
        add_point(timeline, i, model, comparison);
    }
    for (size_t i = 1; i <= timeline->newest; i++) {
        comparison_free(&timeline->points[i].found);
    }
    build_close(&timeline->builds[SIDE_BASE]);
    build_close(&timeline->builds[SIDE_HEAD]);
    free(timeline->points);
    arena_free(&timeline->gaps);
}
