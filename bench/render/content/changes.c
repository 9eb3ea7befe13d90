#include "bench/render/content/changes.h"

#include "bench/render/content/remarks.h"
#include "bench/render/document/table.h"
#include "bench/results/key.h"

#include <math.h>
#include <string.h>

enum { MOST_NOTES = 40 };
enum interest { INTEREST_FAILS, INTEREST_NOTABLE, INTEREST_NONE, INTEREST_COUNT };

static enum interest interest_of(const struct change *change) {
    return change_tone(change) == TONE_BAD   ? INTEREST_FAILS
           : change->verdict != VERDICT_SAME ? INTEREST_NOTABLE
                                             : INTEREST_NONE;
}

size_t pick_changes(const struct comparison *comparison, const struct change **picked,
                    size_t most) {
    size_t places[INTEREST_COUNT] = {0}, count = 0;
    for (size_t i = 0; i < comparison->count; i++) {
        places[interest_of(&comparison->changes[i])]++;
    }
    for (size_t interest = 0; interest < INTEREST_COUNT; interest++) {
        places[interest] = places[interest] < most ? places[interest] : most;
        most -= places[interest];
    }
    for (size_t i = 0; i < comparison->count; i++) {
        size_t *left = &places[interest_of(&comparison->changes[i])];
        if (*left > 0) {
            --*left;
            picked[count++] = &comparison->changes[i];
        }
    }
    return count;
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

bool change_is_excused(const struct change *change) {
    return change->allowed && change->verdict == VERDICT_SLOWER && !row_has_failed(&change->row);
}

struct phrase change_verdict(const struct change *change) {
    if (row_has_failed(&change->row)) {
        return phrase_of("%s", row_status_name(change->row.status));
    }

    return phrase_of("%s%s", verdict_name(change->verdict),
                     change_is_excused(change) ? ", allowed" : "");
}

enum tone change_tone(const struct change *change) {
    static const enum tone tones[] = {
        [VERDICT_SLOWER] = TONE_BAD, [VERDICT_FASTER] = TONE_GOOD,
        [VERDICT_SAME] = TONE_PLAIN, [VERDICT_INCONCLUSIVE] = TONE_DOUBT,
        [VERDICT_NEW] = TONE_FAINT,  [VERDICT_MISSING] = TONE_DOUBT,
    };
    if (row_has_failed(&change->row)) {
        return TONE_BAD;
    }
    return change_is_excused(change) ? TONE_DOUBT : tones[change->verdict];
}

struct phrase change_interval(const struct change *change) {
    if (isnan(change->low) || isnan(change->high)) {
        return phrase_of("-");
    }
    return phrase_of("%s to %s", figure_change(change->low).text, figure_change(change->high).text);
}

struct phrase comparison_title(const struct comparison *comparison) {
    return phrase_of("%s → %s · %s · threshold %g%%",
                     comparison->base_name != NULL ? comparison->base_name : "base",
                     comparison->head_name != NULL ? comparison->head_name : "head",
                     comparison->metric == METRIC_TIME ? "time" : "instructions",
                     comparison->threshold_percent);
}

struct phrase comparison_reason(const struct comparison *comparison, enum tone *tone) {
    struct phrase reason = {0};
    enum outcome outcome = comparison_outcome(comparison, reason.text, sizeof reason.text);
    *tone = outcome == OUTCOME_DONE ? TONE_GOOD : outcome == OUTCOME_CANNOT ? TONE_DOUBT : TONE_BAD;
    return reason;
}

// A warning about a row that was measured is not worth saying again for each workload.
static bool same_warning(const struct change *first, const struct change *second) {
    return row_is_measured(&first->row) && first->row.status == second->row.status &&
           strcmp(first->row.detail, second->row.detail) == 0;
}

static bool repeats_warning(const struct change *const *picked, size_t index) {
    for (size_t i = 0; i < index; i++) {
        if (same_warning(picked[i], picked[index])) {
            return true;
        }
    }
    return false;
}

void say_comparison_remarks(const struct document *document, const struct comparison *comparison,
                            const struct change *const *picked, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (picked[i]->row.detail[0] != '\0' && !repeats_warning(picked, i)) {
            struct phrase subject = change_name(picked[i]);
            size_t others = 0;
            for (size_t j = i + 1; j < count; j++) {
                others += same_warning(picked[i], picked[j]);
            }
            if (others > 0) {
                phrase_add(&subject, " and %s", phrase_count((int64_t)others, "more row").text);
            }
            say_detail(document, subject.text, &picked[i]->row);
        }
    }
    if (count < comparison->count) {
        document_say(document, TONE_FAINT,
                     phrase_of("%zu of %s rows are shown; --csv writes them all.", count,
                               units_count(comparison->count).text)
                         .text);
    }
    for (size_t i = 0; i < comparison->note_count && i < MOST_NOTES; i++) {
        document_say(document, TONE_DOUBT, comparison->notes[i]);
    }
    if (comparison->note_count > MOST_NOTES) {
        document_say(document, TONE_DOUBT,
                     phrase_of("And %zu more notes.", comparison->note_count - MOST_NOTES).text);
    }
}

// Whole instruction counts are too wide for two of them to share a terminal's line with a name.
static struct short_text side(double cost, enum metric metric) {
    return metric == METRIC_TIME ? units_time(cost) : figure_compact(cost);
}

void write_changes(const struct document *document, enum metric metric,
                   const struct change *const *picked, size_t count) {
    struct table table = {0};
    table_text_column(&table, "variant");
    table_figure_column(&table, "base");
    table_figure_column(&table, "head");
    table_figure_column(&table, "change");
    table_figure_column(&table, "interval");
    table_text_column(&table, "verdict");
    for (size_t i = 0; i < count; i++) {
        const struct change *change = picked[i];
        if (i == 0 || row_order_workload(&picked[i - 1]->row, &change->row) != 0) {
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
