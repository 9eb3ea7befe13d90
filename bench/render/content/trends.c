// What every format says about a history.
#include "bench/render/content/content.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// Each trend is a table of all the commits, so text shows few.
enum { TRENDS_IN_TEXT = 5, BAR_COLUMNS = 6 };

const char STEP_LEGEND[] = "A change is against the oldest commit. A step is against the commit "
                           "above, and is shown only if it was confirmed.";

static int order_points(const void *first, const void *second) {
    const struct change *a = *(const struct change *const *)first;
    const struct change *b = *(const struct change *const *)second;
    int order = change_order(a, b);
    return order != 0
               ? order
               : (a->commit_number > b->commit_number) - (a->commit_number < b->commit_number);
}

// A single point is no trend: bisect leaves one for each row that it does not follow.
static int rank_of(const struct trend *trend) {
    bool fails = change_tone(trend->points[trend->count - 1]) == TONE_BAD;
    return 2 * (trend->count > 1) + fails;
}

static double movement_of(const struct trend *trend) {
    double most = 0;
    for (size_t i = 0; i < trend->count; i++) {
        const struct change *point = trend->points[i];
        most = fmax(most, row_has_failed(&point->row) ? INFINITY : fabs(log(point->ratio)));
    }
    return most;
}

static int order_trends(const void *first, const void *second) {
    const struct trend *a = first, *b = second;
    int order = rank_of(b) - rank_of(a);
    order =
        order != 0 ? order : (movement_of(a) < movement_of(b)) - (movement_of(a) > movement_of(b));
    return order != 0 ? order : (a->points[0] > b->points[0]) - (a->points[0] < b->points[0]);
}

struct trends history_trends(const struct comparison *history, size_t most_shown) {
    struct trends trends = {0};
    trends.items = arena_allocate(&trends.arena, history->count, sizeof *trends.items);
    const struct change **points =
        arena_allocate(&trends.arena, history->count, sizeof(const struct change *));
    for (size_t i = 0; i < history->count; i++) {
        points[i] = &history->changes[i];
    }
    qsort(points, history->count, sizeof(const struct change *), order_points);
    for (size_t i = 0; i < history->count; i++) {
        if (i == 0 || change_order(points[i - 1], points[i]) != 0) {
            trends.items[trends.count++] =
                (struct trend){points + i, 0, change_threshold(history, points[i])};
        }
        trends.items[trends.count - 1].count++;
    }
    qsort(trends.items, trends.count, sizeof *trends.items, order_trends);
    for (size_t i = 0; i < MIN(trends.count, most_shown); i++) {
        trends.shown += trends.items[i].count > 1 || trends.items[0].count == 1;
    }
    return trends;
}

struct step trend_step(const struct trend *trend, size_t index) {
    static const struct change oldest = {.ratio = 1};
    const struct change *point = trend->points[index], *before = &oldest;
    for (size_t i = index; i > 0 && before == &oldest; i--) {
        before = isnan(trend->points[i - 1]->ratio) ? before : trend->points[i - 1];
    }
    struct step step = {point->step, before->ratio, point->commit_number - before->commit_number,
                        TONE_PLAIN};
    if (step.ratio > 0) {
        bool fails_alone = step.commits == 1 && step.ratio > 1 + trend->threshold_percent / 100;
        step.tone = step.ratio < 1 ? TONE_GOOD : fails_alone ? TONE_BAD : TONE_DOUBT;
    }
    return step;
}

struct phrase trend_title(const struct trend *trend) {
    struct phrase title = change_name(trend->points[0]);
    phrase_join(&title, phrase_workload(&trend->points[0]->row).text);
    return title;
}

struct phrase trend_total(const struct trend *trend) {
    const struct change *last = trend->points[trend->count - 1], *at = NULL;
    struct step largest = {.ratio = 1};
    for (size_t i = 0; i < trend->count; i++) {
        struct step step = trend_step(trend, i);
        if (step.tone != TONE_PLAIN && fabs(log(step.ratio)) > fabs(log(largest.ratio))) {
            largest = step;
            at = trend->points[i];
        }
    }
    struct phrase total = {0};
    if (!isnan(last->ratio)) {
        phrase_add(&total, "In all: %s (%s). ", figure_change(last->ratio).text,
                   change_interval(last).text);
    }
    if (at == NULL) {
        phrase_add(&total, "No step was confirmed.");
        return total;
    }
    phrase_add(&total, "The largest step, %s, is in ", figure_change(largest.ratio).text);
    if (largest.commits > 1) {
        phrase_add(&total, "the %zu commits up to ", largest.commits);
    }
    phrase_add(&total, "%.7s.", at->head_commit);
    return total;
}

static const char *why_not_measured(const struct change *point) {
    return row_has_failed(&point->row)              ? row_status_name(point->row.status)
           : point->verdict == VERDICT_INCONCLUSIVE ? "gap"
                                                    : VERDICT_NAMES[point->verdict];
}

void write_trend(const struct document *document, const struct trend *trend, bool with_bars) {
    double least = 1, most = 1 + trend->threshold_percent / 100;
    for (size_t i = 0; i < trend->count; i++) {
        least = fmin(least, trend->points[i]->ratio);
        most = fmax(most, trend->points[i]->ratio);
    }
    struct table table = {0};
    for (size_t i = 0; i < trend->count; i++) {
        const struct change *point = trend->points[i];
        struct step step = trend_step(trend, i);
        bool is_gap = isnan(point->ratio);
        table_begin_line(&table, "commit", step.tone,
                         phrase_of("%.7s %s", point->head_commit, point->subject).text);
        struct phrase size = phrase_of(step.commits == 1 ? "%s" : "%s in %zu",
                                       figure_change(step.ratio).text, step.commits);
        table_text(&table, "step", step.tone, step.tone != TONE_PLAIN ? size.text : "");
        table_figure(&table, "change", TONE_PLAIN,
                     is_gap ? why_not_measured(point) : figure_change(point->ratio).text);
        table_figure(&table, "interval", TONE_PLAIN, is_gap ? "" : change_interval(point).text);
        double share = with_bars ? (point->ratio - least) / (most - least) : 0;
        table_text(&table, "trend", TONE_FAINT, phrase_bar(share, BAR_COLUMNS).text);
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
