// What every format says about a comparison.
#include "bench/render/content/content.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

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
    static const char *const interests[] = {"failed",  "slower", "allowed", "inconclusive",
                                            "missing", "faster", "new",     "same"};
    struct summary summary = {
        .comparison = comparison,
        .changes = xcalloc(comparison->count, sizeof(const struct change *)),
    };
    size_t counts[COUNT_OF(interests)] = {0}, of_memory[COUNT_OF(interests)] = {0},
           newest = comparison_newest_commit(comparison);
    struct phrase metrics = phrase_of("%s", metric_name(comparison->metric));
    for (size_t i = 0; i < comparison->count; i++) {
        if (comparison->changes[i].commit_number == newest) {
            summary.changes[summary.count++] = &comparison->changes[i];
            enum metric metric = change_metric(comparison, &comparison->changes[i]);
            counts[interest_of(&comparison->changes[i])]++;
            of_memory[interest_of(&comparison->changes[i])] += metric == METRIC_MEMORY;
            if (strstr(metrics.text, metric_name(metric)) == NULL) {
                phrase_add(&metrics, ", %s", metric_name(metric));
            }
        }
    }
    summary.title = phrase_of("%s → %s · %s · threshold %g%%",
                              comparison->base_name != NULL ? comparison->base_name : "base",
                              comparison->head_name != NULL ? comparison->head_name : "head",
                              metrics.text, comparison->threshold_percent);
    qsort(summary.changes, summary.count, sizeof(const struct change *), order_changes);
    size_t failing = counts[FAILED] + counts[SLOWER];
    size_t notable = summary.count - counts[NEW] - counts[SAME];
    summary.notable = MAX(MIN(failing, MOST_LINES), MIN(notable, MOST_ITEMS));
    for (size_t i = 0; i < COUNT_OF(interests); i++) {
        size_t sizes = i == SLOWER || i == FASTER ? of_memory[i] : 0;
        struct phrase count = phrase_of("%s %s", units_count(counts[i] - sizes).text, interests[i]);
        phrase_join(&summary.counts, counts[i] > sizes ? count.text : "");
        count = phrase_of("%s %s", units_count(sizes).text, i == SLOWER ? "larger" : "smaller");
        phrase_join(&summary.counts, sizes > 0 ? count.text : "");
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
    if (change->has_metric && change->metric < METRIC_FIGURE) {
        phrase_add(&name, " (%s)", metric_name(change->metric));
    }
    return name;
}

struct phrase change_verdict(const struct comparison *comparison, const struct change *change) {
    return phrase_of("%s%s", change_word(comparison, change),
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
static void add_side(struct table *table, const char *title, double cost, enum metric metric) {
    bool is_compact = metric == METRIC_INSTRUCTIONS && !table->sortable;
    table_keyed(table, title, cost,
                (is_compact ? figure_compact(cost) : figure_cost(cost, metric)).text);
}

static void add_change(struct table *table, const struct comparison *comparison,
                       const struct change *change) {
    table_begin_line(table, "variant", TONE_PLAIN, change_name(change).text);
    add_side(table, "base", change->base, change_metric(comparison, change));
    add_side(table, "head", change->head, change_metric(comparison, change));
    table_keyed(table, "change", change->ratio, figure_change(change->ratio).text);
    table_keyed(table, "interval", change->low, change_interval(change).text);
    table_text(table, "verdict", change_tone(change), change_verdict(comparison, change).text);
    // These cells are empty unless the cost has moved.
    static const enum metric others[] = {METRIC_CPU, METRIC_MEMORY};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        double ratio = change_in(comparison, change, others[i]);
        table_figure(table, metric_name(others[i]), ratio > 1 ? TONE_DOUBT : TONE_PLAIN,
                     isnan(ratio) ? "" : figure_change(ratio).text);
    }
}

void write_changes(const struct document *document, const struct summary *summary, size_t first,
                   size_t end) {
    struct table table = {.sortable = document->format->sorts};
    for (size_t i = first; i < end; i++) {
        const struct change *change = summary->changes[i];
        struct phrase workload = phrase_workload(&change->row);
        bool starts_workload =
            i == first || row_order(&summary->changes[i - 1]->row, &change->row, BY_WORKLOAD) != 0;
        // Sorting would part lines from a title above them, so there the workload is a column.
        table_across(&table, TONE_STRONG, starts_workload && !table.sortable ? workload.text : "");
        add_change(&table, summary->comparison, change);
        if (table.sortable) {
            table_keyed(&table, "pairs", (double)change->pairs,
                        change->pairs < 0 ? "-" : units_count((uint64_t)change->pairs).text);
            table_text(&table, "workload", TONE_FAINT, workload.text);
        }
    }
    table_finish(&table, document);
}
