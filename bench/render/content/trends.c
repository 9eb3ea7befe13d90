// What every format says about a history.
#include "bench/render/content/content.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// Each trend is a table of all the commits, so text shows few.
enum { TRENDS_IN_TEXT = 5, TREND_BAR_COLUMNS = 6 };

const char STEP_LEGEND[] = "A change is against the oldest commit. A step is against the commit "
                           "above, and is shown only if it was confirmed.";

static int order_steps(const void *first, const void *second) {
    const struct change *a = ((const struct step *)first)->change;
    const struct change *b = ((const struct step *)second)->change;
    int order = change_order(a, b);
    return order != 0
               ? order
               : (a->commit_number > b->commit_number) - (a->commit_number < b->commit_number);
}

// A single commit is no trend: bisect leaves one for each row that it does not follow.
static int rank_of(const struct trend *trend) {
    bool fails = change_tone(trend->steps[trend->count - 1].change) == TONE_BAD;
    return 2 * (trend->count > 1) + fails;
}

static int order_trends(const void *first, const void *second) {
    const struct trend *a = first, *b = second;
    int order = rank_of(b) - rank_of(a);
    order = order != 0 ? order : (a->movement < b->movement) - (a->movement > b->movement);
    return order != 0
               ? order
               : (a->steps->change > b->steps->change) - (a->steps->change < b->steps->change);
}

// Takes the steps of the first one's row.
static struct trend take_trend(const struct comparison *history, struct step *first,
                               const struct step *end) {
    struct trend trend = {first, .threshold_percent = change_threshold(history, first->change)};
    size_t measured = 0; // the last commit that was
    for (struct step *step = first; step < end && change_order(first->change, step->change) == 0;
         step++) {
        const struct change *change = step->change;
        step->commits = change->commit_number - measured;
        if (change->step > 0) {
            bool fails_alone =
                step->commits == 1 && change->step > 1 + trend.threshold_percent / 100;
            step->tone = change->step < 1 ? TONE_GOOD : fails_alone ? TONE_BAD : TONE_DOUBT;
        }
        measured = isnan(change->ratio) ? measured : change->commit_number;
        trend.movement = fmax(trend.movement,
                              row_has_failed(&change->row) ? INFINITY : fabs(log(change->ratio)));
        trend.count++;
    }
    return trend;
}

struct trends history_trends(const struct comparison *history, size_t most_shown) {
    struct trends trends = {0};
    trends.items = arena_allocate(&trends.arena, history->count, sizeof *trends.items);
    struct step *steps = arena_allocate(&trends.arena, history->count, sizeof *steps);
    for (size_t i = 0; i < history->count; i++) {
        steps[i].change = &history->changes[i];
    }
    qsort(steps, history->count, sizeof *steps, order_steps);
    for (size_t i = 0; i < history->count; i += trends.items[trends.count++].count) {
        trends.items[trends.count] = take_trend(history, steps + i, steps + history->count);
    }
    qsort(trends.items, trends.count, sizeof *trends.items, order_trends);
    for (size_t i = 0; i < MIN(trends.count, most_shown); i++) {
        trends.shown += trends.items[i].count > 1 || trends.items[0].count == 1;
    }
    return trends;
}

struct phrase trend_title(const struct trend *trend) {
    const struct change *change = trend->steps->change;
    return phrase_pair(change_name(change).text, phrase_workload(&change->row).text);
}

struct phrase trend_total(const struct trend *trend) {
    const struct change *last = trend->steps[trend->count - 1].change;
    struct step largest = {.change = &(struct change){.step = 1}};
    for (const struct step *step = trend->steps; step < trend->steps + trend->count; step++) {
        if (step->tone != TONE_PLAIN &&
            fabs(log(step->change->step)) > fabs(log(largest.change->step))) {
            largest = *step;
        }
    }
    struct phrase total = {0};
    if (!isnan(last->ratio)) {
        phrase_add(&total, "In all: %s (%s). ", figure_change(last->ratio).text,
                   change_interval(last).text);
    }
    if (largest.tone == TONE_PLAIN) {
        return phrase_of("%sNo step was confirmed.", total.text);
    }
    struct phrase span = phrase_of("the %zu commits up to ", largest.commits);
    return phrase_of("%sThe largest step, %s, is in %s%.7s.", total.text,
                     figure_change(largest.change->step).text, largest.commits > 1 ? span.text : "",
                     largest.change->head_commit);
}

static const char *why_not_measured(const struct change *point) {
    return row_has_failed(&point->row)              ? row_status_name(point->row.status)
           : point->verdict == VERDICT_INCONCLUSIVE ? "gap"
                                                    : VERDICT_NAMES[point->verdict];
}

void write_trend(const struct document *document, const struct trend *trend, bool with_bars) {
    double least = 1, most = 1 + trend->threshold_percent / 100;
    for (size_t i = 0; i < trend->count; i++) {
        least = fmin(least, trend->steps[i].change->ratio);
        most = fmax(most, trend->steps[i].change->ratio);
    }
    struct table table = {0};
    for (size_t i = 0; i < trend->count; i++) {
        const struct change *point = trend->steps[i].change;
        struct step step = trend->steps[i];
        bool is_gap = isnan(point->ratio);
        table_begin_line(&table, "commit", step.tone,
                         phrase_of("%.7s %s", point->head_commit, point->subject).text);
        struct phrase size = phrase_of(step.commits == 1 ? "%s" : "%s in %zu",
                                       figure_change(point->step).text, step.commits);
        table_text(&table, "step", step.tone, step.tone != TONE_PLAIN ? size.text : "");
        table_figure(&table, "change", TONE_PLAIN,
                     is_gap ? why_not_measured(point) : figure_change(point->ratio).text);
        table_figure(&table, "interval", TONE_PLAIN, is_gap ? "" : change_interval(point).text);
        double share = with_bars ? (point->ratio - least) / (most - least) : 0;
        table_text(&table, "trend", TONE_FAINT, phrase_bar(share, TREND_BAR_COLUMNS).text);
        // The CSV has the rest of a build's log.
        const char *detail = point->row.detail;
        if (is_gap && *detail != '\0') {
            table_across(&table, TONE_FAINT,
                         phrase_of("%.*s", (int)strcspn(detail, "\n"), detail).text);
        }
    }
    table_finish(&table, document);
}

void write_history(const struct document *document, const struct summary *summary) {
    const struct comparison *history = summary->comparison;
    struct trends trends = history_trends(history, TRENDS_IN_TEXT);
    document_heading(document, summary->title.text);
    say(document, TONE_FAINT, "%s", STEP_LEGEND);
    for (size_t i = 0; i < trends.shown; i++) {
        document_heading(document, trend_title(&trends.items[i]).text);
        write_trend(document, &trends.items[i], true);
        say(document, TONE_PLAIN, "%s", trend_total(&trends.items[i]).text);
    }
    if (trends.shown < trends.count) {
        document_heading(document, "The newest commit against the oldest");
        write_changes(document, summary, 0, MIN(summary->count, MOST_LINES));
        say_cut(document, MOST_LINES, summary->count, "rows");
    }
    document_gap(document);
    say(document, summary->tone, "%s", summary->reason.text);
    for (size_t i = 0; i < history->note_count; i++) {
        say(document, TONE_PLAIN, "%s", history->notes[i]);
    }
    arena_free(&trends.arena);
}
