#include "bench/results/comparison.h"

#include "bench/base/text.h"
#include "bench/results/key.h"

#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

const char *const VERDICT_NAMES[] = {"slower", "faster",  "same", "inconclusive",
                                     "new",    "missing", NULL};

double change_threshold(const struct comparison *comparison, const struct change *change) {
    return change->has_threshold ? change->threshold_percent : comparison->threshold_percent;
}

enum metric change_metric(const struct comparison *comparison, const struct change *change) {
    return change->has_metric ? change->metric : comparison->metric;
}

const char *metric_name(enum metric metric) {
    static const char *const names[] = {[METRIC_TIME] = "time",
                                        [METRIC_INSTRUCTIONS] = "instructions",
                                        [METRIC_MEMORY] = "memory",
                                        [METRIC_CPU] = "cpu"};
    return metric < COUNT_OF(names) ? names[metric] : "figure";
}

const char *change_word(const struct comparison *comparison, const struct change *change) {
    if (row_has_failed(&change->row)) {
        return row_status_name(change->row.status);
    }
    if (change_metric(comparison, change) == METRIC_MEMORY && change->verdict <= VERDICT_FASTER) {
        return change->verdict == VERDICT_SLOWER ? "larger" : "smaller";
    }
    return VERDICT_NAMES[change->verdict];
}

double change_in(const struct comparison *comparison, const struct change *change,
                 enum metric metric) {
    const double *costs = metric == METRIC_CPU ? change->cpu_ns : change->memory_bytes;
    double ratio = costs[1] / costs[0], limit = 1 + change_threshold(comparison, change) / 100;
    // The CPU time of a row that mostly waits is tiny, and varies widely.
    enum metric own = change_metric(comparison, change);
    double slack = metric == METRIC_MEMORY ? MEMORY_SLACK_BYTES
                   : own == METRIC_TIME    ? (limit - 1) * change->base / 2
                                           : INFINITY;
    bool has_moved = costs[0] > 0 && costs[1] > 0 && fmax(ratio, 1 / ratio) > limit &&
                     fabs(costs[1] - costs[0]) > slack;
    return has_moved && own != metric ? ratio : NAN;
}

int change_order(const struct change *first, const struct change *second) {
    int order = row_order(&first->row, &second->row, BY_RECIPE | BY_CONTESTANT | BY_THREADS);
    return order != 0 ? order
                      : (first->has_metric ? (int)first->metric : -1) -
                            (second->has_metric ? (int)second->metric : -1);
}

struct change change_blank(void) {
    return (struct change){.row = row_blank(),
                           .base = NAN,
                           .head = NAN,
                           .ratio = NAN,
                           .low = NAN,
                           .high = NAN,
                           .pairs = UNKNOWN_COUNT,
                           .verdict = VERDICT_INCONCLUSIVE};
}

enum verdict verdict_from_interval(double low, double high, double threshold_percent) {
    double limit = 1 + threshold_percent / 100;
    if (low > limit) {
        return VERDICT_SLOWER;
    }
    if (high < 1 / limit) {
        return VERDICT_FASTER;
    }
    return high <= limit ? VERDICT_SAME : VERDICT_INCONCLUSIVE;
}

void comparison_add(struct comparison *comparison, const struct change *change) {
    struct change copy = *change;
    copy.has_metric &= copy.metric != comparison->metric;
    row_copy(&copy.row, &change->row, NULL, &comparison->arena);
    copy.base_commit = arena_text(&comparison->arena, copy.base_commit);
    copy.head_commit = arena_text(&comparison->arena, copy.head_commit);
    copy.subject = arena_text(&comparison->arena, copy.subject);
    comparison->changes =
        array_grow(comparison->changes, &comparison->capacity, comparison->count + 1, sizeof copy);
    comparison->changes[comparison->count++] = copy;
}

void comparison_add_flame(struct comparison *comparison, struct flame flame) {
    struct arena **arena = &comparison->arena;
    struct flame **place = &comparison->flames;
    while (*place != NULL && strcmp((*place)->title, flame.title) != 0) {
        place = &(*place)->next;
    }
    *place = *place != NULL ? *place : arena_allocate(arena, 1, sizeof flame);
    **place = (struct flame){arena_text(arena, flame.title),
                             arena_allocate(arena, flame.count, sizeof *flame.stacks), flame.count,
                             (*place)->next};
    for (size_t i = 0; i < flame.count; i++) {
        (*place)->stacks[i] = flame.stacks[i];
        (*place)->stacks[i].name = arena_text(arena, flame.stacks[i].name);
    }
}

void comparison_note(struct comparison *comparison, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    bool is_new = true;
    for (size_t i = 0; i < comparison->note_count; i++) {
        is_new &= strcmp(comparison->notes[i], text) != 0;
    }
    if (is_new) {
        comparison->notes = array_grow(comparison->notes, &comparison->note_capacity,
                                       comparison->note_count + 1, sizeof *comparison->notes);
        comparison->notes[comparison->note_count++] = arena_text(&comparison->arena, text);
    }
    free(text);
}

bool row_matches_any(const struct row *row, const char *const *globs, size_t count) {
    char path[1024];
    snprintf(path, sizeof path, "%s%s%s", row->problem, *row->problem ? "/" : "", row->variant);
    bool matches = false;
    for (size_t i = 0; i < count; i++) {
        // A benchmark's own name may hold brackets, which a glob would read as a set.
        matches |= strcmp(globs[i], row->variant) == 0 || fnmatch(globs[i], row->variant, 0) == 0 ||
                   (strchr(globs[i], '/') != NULL && fnmatch(globs[i], path, 0) == 0);
    }
    return matches;
}

void comparison_allow(struct comparison *comparison, const char *const *globs, size_t count) {
    for (size_t i = 0; i < comparison->count; i++) {
        comparison->changes[i].allowed |=
            row_matches_any(&comparison->changes[i].row, globs, count);
    }
}

struct verdict_counts {
    size_t rows, failed, common, decided, not_compared, allowed;
    // These leave out the allowed rows.
    size_t slower, inconclusive, missing;
    size_t suspects;          // undecided, with a change above the threshold
    size_t unmeasured;        // a gate's, whose budget ended before they had an interval
    size_t lost;              // the base had a cost, and then a side gave none
    size_t of_memory, larger; // among the rows, and among the slower ones
    double cpu, memory;       // the greatest change that its row's own does not tell, or 0
};

bool change_has_failed(const struct change *change) {
    return row_has_failed(&change->row) && !(change->allowed && change->fails_alike);
}

size_t comparison_newest_commit(const struct comparison *comparison) {
    size_t newest = 0;
    for (size_t i = 0; i < comparison->count; i++) {
        newest = MAX(newest, comparison->changes[i].commit_number);
    }
    return newest;
}

static struct verdict_counts count_verdicts(const struct comparison *comparison) {
    struct verdict_counts counts = {0};
    size_t newest = comparison_newest_commit(comparison);
    for (size_t i = 0; i < comparison->count; i++) {
        const struct change *change = &comparison->changes[i];
        if (change->commit_number != newest) {
            continue;
        }
        counts.rows++;
        enum verdict verdict = change->verdict;
        bool common = verdict != VERDICT_NEW && verdict != VERDICT_MISSING;
        counts.failed += change_has_failed(change);
        counts.common += common;
        counts.decided += common && verdict != VERDICT_INCONCLUSIVE;
        counts.not_compared += !common || !row_is_measured(&change->row);
        bool is_memory = change_metric(comparison, change) == METRIC_MEMORY;
        double cpu = change_in(comparison, change, METRIC_CPU), apart = cpu / change->ratio;
        bool follows_time =
            fmax(apart, 1 / apart) <= 1 + change_threshold(comparison, change) / 100;
        counts.of_memory += is_memory;
        counts.cpu = fmax(counts.cpu, follows_time ? NAN : cpu);
        counts.memory = fmax(counts.memory, change_in(comparison, change, METRIC_MEMORY));
        if (change->allowed) {
            counts.allowed += verdict == VERDICT_SLOWER;
            continue;
        }
        counts.slower += verdict == VERDICT_SLOWER;
        counts.larger += verdict == VERDICT_SLOWER && is_memory;
        counts.inconclusive += verdict == VERDICT_INCONCLUSIVE;
        counts.missing += verdict == VERDICT_MISSING;
        counts.lost +=
            change->row.status == ROW_SKIPPED && (change->is_lost || !isnan(change->base));
        if (row_is_measured(&change->row) &&
            (verdict == VERDICT_INCONCLUSIVE || verdict == VERDICT_NEW)) {
            bool suspect = change->ratio > 1 + change_threshold(comparison, change) / 100;
            counts.suspects += suspect;
            counts.unmeasured += !suspect && change->pairs != UNKNOWN_COUNT && isnan(change->low);
        }
    }
    return counts;
}

static const char *rows_are(size_t count) {
    return count == 1 ? "row is" : "rows are";
}

static const char *worse(size_t of_memory, size_t rows) {
    return of_memory == 0 ? "slower" : of_memory == rows ? "larger" : "slower or larger";
}

static enum outcome explain_outcome(const struct comparison *comparison,
                                    const struct verdict_counts *counts, struct phrase *reason) {
    double threshold = comparison->threshold_percent;
    if (counts->failed > 0) {
        phrase_add(reason, "%zu %s gave a wrong answer, crashed or ran out of time", counts->failed,
                   counts->failed == 1 ? "row" : "rows");
        return OUTCOME_WRONG;
    }
    if (counts->slower > 0) {
        phrase_add(reason, "%zu %s %s by more than %g%%", counts->slower, rows_are(counts->slower),
                   worse(counts->larger, counts->slower), threshold);
        return OUTCOME_REGRESSION;
    }
    if (counts->common == 0) {
        phrase_add(reason, "The two sides have no row in common, so nothing was compared");
    } else if (counts->suspects > 0) {
        phrase_add(reason, "%zu %s undecided but look%s %s by more than %g%%", counts->suspects,
                   rows_are(counts->suspects), counts->suspects == 1 ? "s" : "",
                   worse(counts->of_memory, counts->rows), threshold);
    } else if (counts->lost > 0) {
        phrase_add(reason, "%zu %s that the base ran could not be measured, which --allow excuses",
                   counts->lost, counts->lost == 1 ? "row" : "rows");
    } else if (counts->decided == 0) {
        phrase_add(reason, "No row could be decided");
    } else if (counts->unmeasured > 0) {
        phrase_add(reason, "%zu %s not measured enough to tell; raise --budget", counts->unmeasured,
                   rows_are(counts->unmeasured));
    } else if (comparison->strict && counts->inconclusive + counts->missing > 0) {
        phrase_add(reason, "%zu %s inconclusive and %zu missing, which --strict forbids",
                   counts->inconclusive, rows_are(counts->inconclusive), counts->missing);
    } else {
        size_t open = counts->rows - counts->not_compared - counts->decided;
        phrase_add(reason, "No row is %s%s by more than %g%%", open > 0 ? "shown to be " : "",
                   worse(counts->of_memory, counts->rows), threshold);
        if (counts->allowed > 0) {
            phrase_add(reason, ", apart from %zu allowed", counts->allowed);
        }
        if (open > 0) {
            phrase_add(reason, "; %zu %s inconclusive", open, rows_are(open));
        }
        return OUTCOME_DONE;
    }
    return OUTCOME_CANNOT;
}

enum outcome comparison_outcome(const struct comparison *comparison, char *reason, size_t size) {
    struct verdict_counts counts = count_verdicts(comparison);
    struct phrase text = {0};
    enum outcome outcome = explain_outcome(comparison, &counts, &text);
    size_t left_out = counts.not_compared - counts.failed - counts.lost;
    if (left_out > 0 && counts.common > 0) {
        phrase_add(&text, "; %zu %s not compared", left_out,
                   left_out == 1 ? "row was" : "rows were");
    }
    for (int i = 0; i < 2; i++) {
        double ratio = i == 0 ? counts.cpu : counts.memory;
        if (ratio > 0) {
            phrase_add(&text, ". %s is %s%+.0f%%", i == 0 ? "CPU time" : "Memory",
                       counts.rows > 1 && ratio > 1 ? "up to " : "", 100 * (ratio - 1));
        }
    }
    snprintf(reason, size, "%s.", text.text);
    return outcome;
}

void comparison_free(struct comparison *comparison) {
    free(comparison->changes);
    free(comparison->notes);
    arena_free(&comparison->arena);
    *comparison = (struct comparison){0};
}
