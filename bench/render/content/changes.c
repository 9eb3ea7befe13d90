// What every format says about a comparison.
#include "bench/render/content/content.h"

#include <math.h>
#include <stdlib.h>

// From what matters most.
enum interest { FAILED, SLOWER, ALLOWED, INCONCLUSIVE, MISSING, FASTER, NEW, SAME };

static enum interest interest_of(const struct change *change) {
    static const enum interest of_verdict[] = {
        [VERDICT_SLOWER] = SLOWER, [VERDICT_FASTER] = FASTER,
        [VERDICT_SAME] = SAME,     [VERDICT_INCONCLUSIVE] = INCONCLUSIVE,
        [VERDICT_NEW] = NEW,       [VERDICT_MISSING] = MISSING,
    };
    if (row_has_failed(&change->row)) {
        return change_has_failed(change) ? FAILED : ALLOWED;
    }
    return change->allowed && change->verdict == VERDICT_SLOWER ? ALLOWED
                                                                : of_verdict[change->verdict];
}

// Among rows that are or may be slower, the greatest change comes first.
static int order_changes(const void *first, const void *second) {
    const struct change *a = *(const struct change *const *)first;
    const struct change *b = *(const struct change *const *)second;
    int order = (int)interest_of(a) - (int)interest_of(b);
    if (order == 0 && interest_of(a) >= SLOWER && interest_of(a) <= INCONCLUSIVE) {
        double ratio_a = fmax(a->ratio, 0), ratio_b = fmax(b->ratio, 0);
        order = (ratio_a < ratio_b) - (ratio_a > ratio_b);
    }
    return order != 0 ? order : (a > b) - (a < b);
}

struct summary comparison_summary(const struct comparison *comparison) {
    static const char *const metrics[] = {
        [METRIC_TIME] = "time", [METRIC_INSTRUCTIONS] = "instructions", [METRIC_MEMORY] = "memory"};
    static const char *const interests[] = {"failed",  "slower", "allowed", "inconclusive",
                                            "missing", "faster", "new",     "same"};
    struct summary summary = {
        .comparison = comparison,
        .changes = xcalloc(comparison->count, sizeof(const struct change *)),
        .title = phrase_of("%s → %s · %s · threshold %g%%",
                           comparison->base_name != NULL ? comparison->base_name : "base",
                           comparison->head_name != NULL ? comparison->head_name : "head",
                           metrics[comparison->metric], comparison->threshold_percent)};
    size_t counts[COUNT_OF(interests)] = {0}, newest = comparison_newest_commit(comparison);
    for (size_t i = 0; i < comparison->count; i++) {
        if (comparison->changes[i].commit_number == newest) {
            summary.changes[summary.count++] = &comparison->changes[i];
            counts[interest_of(&comparison->changes[i])]++;
        }
    }
    qsort(summary.changes, summary.count, sizeof(const struct change *), order_changes);
    summary.failing = counts[FAILED] + counts[SLOWER];
    summary.notable = summary.count - counts[NEW] - counts[SAME];
    for (size_t i = 0; i < COUNT_OF(interests); i++) {
        struct phrase count = phrase_of("%s %s", units_count(counts[i]).text, interests[i]);
        phrase_join(&summary.counts, counts[i] > 0 ? count.text : "");
    }
    enum outcome outcome =
        comparison_outcome(comparison, summary.reason.text, sizeof summary.reason.text);
    summary.tone = outcome == OUTCOME_DONE     ? TONE_GOOD
                   : outcome == OUTCOME_CANNOT ? TONE_DOUBT
                                               : TONE_BAD;
    summary.outcome = outcome == OUTCOME_DONE     ? "Passed"
                      : outcome == OUTCOME_CANNOT ? "Not decided"
                                                  : "Failed";
    return summary;
}

struct phrase change_name(const struct change *change) {
    const struct row *row = &change->row;
    struct phrase name =
        phrase_of("%s%s%s", row->variant, row->isa[0] != '\0' ? " " : "", row->isa);
    if (row->threads > 1) {
        phrase_add(&name, " ×%lld", (long long)row->threads);
    }
    return name;
}

struct phrase change_verdict(const struct change *change) {
    return phrase_of("%s%s",
                     row_has_failed(&change->row) ? row_status_name(change->row.status)
                                                  : verdict_name(change->verdict),
                     interest_of(change) == ALLOWED ? ", allowed" : "");
}

enum tone change_tone(const struct change *change) {
    static const enum tone tones[] = {
        [FAILED] = TONE_BAD,         [SLOWER] = TONE_BAD,    [ALLOWED] = TONE_DOUBT,
        [INCONCLUSIVE] = TONE_DOUBT, [MISSING] = TONE_DOUBT, [FASTER] = TONE_GOOD,
        [NEW] = TONE_FAINT,          [SAME] = TONE_PLAIN,
    };
    return tones[interest_of(change)];
}

struct phrase change_interval(const struct change *change) {
    if (isnan(change->low) || isnan(change->high)) {
        return phrase_of("-");
    }
    return phrase_of("%s to %s", figure_change(change->low).text, figure_change(change->high).text);
}

// Whole instruction counts are too wide for two of them to share a terminal's line with a name.
static struct short_text side(double cost, enum metric metric) {
    return metric == METRIC_INSTRUCTIONS ? figure_compact(cost) : figure_cost(cost, metric);
}

void write_changes(const struct document *document, const struct summary *summary, size_t first,
                   size_t end) {
    enum metric metric = summary->comparison->metric;
    struct table table = {0};
    for (size_t i = first; i < end; i++) {
        const struct change *change = summary->changes[i];
        if (i == first || row_order_workload(&summary->changes[i - 1]->row, &change->row) != 0) {
            table_across(&table, TONE_STRONG, phrase_workload(&change->row).text);
        }
        table_begin_line(&table, "variant", TONE_PLAIN, change_name(change).text);
        table_figure(&table, "base", TONE_PLAIN, side(change->base, metric).text);
        table_figure(&table, "head", TONE_PLAIN, side(change->head, metric).text);
        table_figure(&table, "change", TONE_PLAIN, figure_change(change->ratio).text);
        table_figure(&table, "interval", TONE_FAINT, change_interval(change).text);
        table_text(&table, "verdict", change_tone(change), change_verdict(change).text);
    }
    table_finish(&table, document);
}
