#include "bench/render/content/changes.h"

#include "bench/render/content/remarks.h"
#include "bench/render/document/table.h"
#include "bench/results/key.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 3, MOST_CAUSES = 24 };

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

bool changes_sort(const struct comparison *comparison, struct changes *changes,
                  struct failure *failure) {
    *changes =
        (struct changes){.comparison = comparison,
                         .items = calloc(comparison->count + 1, sizeof(const struct change *))};
    if (changes->items == NULL) {
        return fail_out_of_memory(failure);
    }
    for (size_t i = 0; i < comparison->count; i++) {
        const struct change *change = &comparison->changes[i];
        changes->items[i] = change;
        changes->failing += interest_of(change) <= SLOWER;
        changes->notable += interest_of(change) <= FASTER;
    }
    qsort(changes->items, comparison->count, sizeof(const struct change *), order_changes);
    return true;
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

struct phrase comparison_title(const struct comparison *comparison) {
    static const char *const metrics[] = {
        [METRIC_TIME] = "time", [METRIC_INSTRUCTIONS] = "instructions", [METRIC_MEMORY] = "memory"};
    return phrase_of("%s → %s · %s · threshold %g%%",
                     comparison->base_name != NULL ? comparison->base_name : "base",
                     comparison->head_name != NULL ? comparison->head_name : "head",
                     metrics[comparison->metric], comparison->threshold_percent);
}

struct phrase comparison_reason(const struct comparison *comparison, enum tone *tone) {
    struct phrase reason = {0};
    enum outcome outcome = comparison_outcome(comparison, reason.text, sizeof reason.text);
    *tone = outcome == OUTCOME_DONE ? TONE_GOOD : outcome == OUTCOME_CANNOT ? TONE_DOUBT : TONE_BAD;
    return reason;
}

struct phrase comparison_counts(const struct comparison *comparison) {
    static const char *const names[] = {"failed",  "slower", "allowed", "inconclusive",
                                        "missing", "faster", "new",     "same"};
    size_t counts[SAME + 1] = {0};
    for (size_t i = 0; i < comparison->count; i++) {
        counts[interest_of(&comparison->changes[i])]++;
    }
    struct phrase words = {0};
    for (enum interest interest = FAILED; interest <= SAME; interest++) {
        if (counts[interest] > 0) {
            phrase_join(
                &words,
                phrase_of("%s %s", units_count(counts[interest]).text, names[interest]).text);
        }
    }
    return words;
}

const char *outcome_word(enum tone tone) {
    return tone == TONE_GOOD ? "Passed" : tone == TONE_BAD ? "Failed" : "Not decided";
}

// The rows that have one status and detail.
struct cause {
    const struct change *first[MOST_NAMED];
    size_t rows;
};

static struct phrase subject_of(const struct cause *cause) {
    size_t count = cause->rows < MOST_NAMED ? cause->rows : MOST_NAMED;
    struct phrase subject = {0};
    for (size_t i = 0; i < count; i++) {
        bool stands_for_more = i + 1 == count && cause->rows > count;
        phrase_list(&subject, i, count,
                    stands_for_more ? phrase_count((int64_t)(cause->rows - i), "more row").text
                                    : change_name(cause->first[i]).text);
    }
    return subject;
}

static void say_causes(const struct document *document, const struct changes *changes,
                       size_t most) {
    struct cause causes[MOST_CAUSES];
    size_t count = 0;
    int64_t left_out = 0;
    for (size_t i = 0; i < changes->comparison->count; i++) {
        const struct row *row = &changes->items[i]->row;
        if (row->detail[0] == '\0') {
            continue;
        }
        struct cause *cause = causes;
        while (cause < causes + count && (cause->first[0]->row.status != row->status ||
                                          strcmp(cause->first[0]->row.detail, row->detail) != 0)) {
            cause++;
        }
        if (cause == causes + count && count < most && count < MOST_CAUSES) {
            causes[count++] = (struct cause){0};
        }
        if (cause == causes + count) {
            left_out++;
        } else if (cause->rows++ < MOST_NAMED) {
            cause->first[cause->rows - 1] = changes->items[i];
        }
    }
    for (size_t i = 0; i < count; i++) {
        say_detail(document, subject_of(&causes[i]).text, &causes[i].first[0]->row);
    }
    if (left_out > 0) {
        document_say(
            document, TONE_FAINT,
            phrase_of("--csv writes the details of %s.", phrase_count(left_out, "more row").text)
                .text);
    }
}

void say_comparison_remarks(const struct document *document, const struct changes *changes,
                            size_t most) {
    const struct comparison *comparison = changes->comparison;
    say_causes(document, changes, most);
    for (size_t i = 0; i < comparison->note_count && i < most; i++) {
        document_say(document, TONE_DOUBT, comparison->notes[i]);
    }
    if (comparison->note_count > most) {
        document_say(
            document, TONE_DOUBT,
            phrase_of("And %s.",
                      phrase_count((int64_t)(comparison->note_count - most), "more note").text)
                .text);
    }
}

void say_rows_left_out(const struct document *document, const struct comparison *comparison,
                       size_t shown) {
    if (shown == 0 && comparison->count > 0) {
        document_say(document, TONE_FAINT, "No row stands out; --csv writes them all.");
    } else if (shown < comparison->count) {
        document_say(document, TONE_FAINT,
                     phrase_of("%s of %s rows are shown; --csv writes them all.",
                               units_count(shown).text, units_count(comparison->count).text)
                         .text);
    }
}

// Whole instruction counts are too wide for two of them to share a terminal's line with a name.
static struct short_text side(double cost, enum metric metric) {
    return metric == METRIC_INSTRUCTIONS ? figure_compact(cost) : figure_cost(cost, metric);
}

void write_changes(const struct document *document, enum metric metric,
                   const struct change *const *changes, size_t count) {
    if (count == 0) {
        return;
    }
    struct table table = {0};
    table_text_column(&table, "variant");
    table_figure_column(&table, "base");
    table_figure_column(&table, "head");
    table_figure_column(&table, "change");
    table_figure_column(&table, "interval");
    table_text_column(&table, "verdict");
    for (size_t i = 0; i < count; i++) {
        const struct change *change = changes[i];
        if (i == 0 || row_order_workload(&changes[i - 1]->row, &change->row) != 0) {
            table_across(&table, TONE_STRONG, phrase_workload(&change->row).text);
        }
        table_cell(&table, TONE_PLAIN, change_name(change).text);
        table_cell(&table, TONE_PLAIN, side(change->base, metric).text);
        table_cell(&table, TONE_PLAIN, side(change->head, metric).text);
        table_cell(&table, TONE_PLAIN, figure_change(change->ratio).text);
        table_cell(&table, TONE_FAINT, change_interval(change).text);
        table_cell(&table, change_tone(change), change_verdict(change).text);
    }
    table_finish(&table, document);
}
