// A comparison as a page: the outcome, each row's interval against the threshold, and a table.
#include "bench/render/content/changes.h"
#include "bench/render/document/table.h"
#include "bench/render/html/chart.h"
#include "bench/render/html/row_table.h"
#include "bench/results/key.h"

#include <math.h>

enum { MOST_DRAWN = 80 };
// How far the axis reaches, in thresholds: one wild row must not squeeze the others together.
static const double LEAST_REACH = 2, GREATEST_REACH = 5;

static struct scale fit_scale(double limit, const struct change *const *changes, size_t count) {
    double unit = fmax(log(limit), 0.002), reach = LEAST_REACH * unit;
    for (size_t i = 0; i < count; i++) {
        const double ratios[] = {changes[i]->ratio, changes[i]->low, changes[i]->high};
        for (size_t j = 0; j < 3; j++) {
            reach = fmax(reach, 1.05 * fabs(log(ratios[j])));
        }
    }
    reach = fmin(reach, GREATEST_REACH * unit);
    return (struct scale){exp(-reach), exp(reach), true};
}

static void write_change(struct page *page, const struct change *change, size_t strip,
                         const struct scale *scale, double limit) {
    enum tone tone = change_tone(change);
    struct phrase figure =
        phrase_of("%s", isnan(change->ratio) ? "" : figure_change(change->ratio).text);
    phrase_join(&figure, change_verdict(change).text);
    int y = strip_label(page, strip, change_name(change).text, figure.text, tone);
    strip_track(page, y);
    strip_box(page, "band", scale_across(scale, 1 / limit), scale_across(scale, limit), y, 14);
    if (!isnan(change->low) && !isnan(change->high)) {
        strip_interval(page, tone_class(tone), scale_across(scale, change->low),
                       scale_across(scale, change->high), y);
    }
    if (!isnan(change->ratio)) {
        const char *shape = change->ratio > scale->high  ? "M-4-6l9 6-9 6z"
                            : change->ratio < scale->low ? "M4-6l-9 6 9 6z"
                                                         : "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0";
        buffer_printf(
            page->out,
            "<svg class=\"marker estimate %s\" x=\"%.2f%%\" y=\"%d\"><path d=\"%s\"/></svg>\n",
            tone_class(tone), scale_across(scale, change->ratio), y, shape);
    }
}

static void write_charts(struct page *page, const struct comparison *comparison) {
    const struct change *picked[MOST_DRAWN];
    size_t count = pick_changes(comparison, picked, MOST_DRAWN);
    double limit = 1 + comparison->threshold_percent / 100;
    struct scale scale = fit_scale(limit, picked, count);
    struct ticks ticks = {0};
    const double marks[] = {limit, 1 / limit, 1, scale.high, scale.low};
    for (size_t i = 0; i < 5; i++) {
        ticks_add(&ticks, marks[i], marks[i] == 1 ? "0" : figure_change(marks[i]).text);
    }
    buffer_puts(page->out, "<div class=\"cards\">\n");
    for (size_t start = 0, end = 1; end <= count; end++) {
        if (end < count && row_order_workload(&picked[start]->row, &picked[end]->row) == 0) {
            continue;
        }
        struct phrase workload = phrase_workload(&picked[start]->row);
        const char *title = workload.text[0] != '\0' ? workload.text : "Benchmarks";
        card_open(page, title, "");
        strips_open(page, title, end - start, &scale, &ticks);
        for (size_t i = start; i < end; i++) {
            write_change(page, picked[i], i - start, &scale, limit);
        }
        chart_close(page);
        card_close(page);
        start = end;
    }
    buffer_puts(page->out, "</div>\n");
    if (count < comparison->count) {
        document_say(&page->document, TONE_FAINT,
                     phrase_of("The %d rows that matter most are drawn.", MOST_DRAWN).text);
    }
}

static void write_table(struct page *page, enum metric metric, const struct change *const *picked,
                        size_t count) {
    struct table table = {.sortable = true};
    table_text_column(&table, "variant");
    table_text_column(&table, "verdict");
    table_figure_column(&table, "change");
    table_figure_column(&table, "interval");
    table_figure_column(&table, "base");
    table_figure_column(&table, "head");
    table_figure_column(&table, "pairs");
    table_text_column(&table, "workload");
    for (size_t i = 0; i < count; i++) {
        const struct change *change = picked[i];
        double pairs = change->pairs < 0 ? NAN : (double)change->pairs;
        table_cell(&table, TONE_PLAIN, change_name(change).text);
        table_cell(&table, change_tone(change), change_verdict(change).text);
        table_figure(&table, change->ratio, figure_change(change->ratio).text);
        table_figure(&table, change->low, change_interval(change).text);
        table_figure(&table, change->base, figure_cost(change->base, metric).text);
        table_figure(&table, change->head, figure_cost(change->head, metric).text);
        table_figure(&table, pairs, isnan(pairs) ? "-" : phrase_of("%.0f", pairs).text);
        table_cell(&table, TONE_FAINT, phrase_workload(&change->row).text);
    }
    card_open(page, "Rows", "Choose a column to sort by it.");
    table_finish(&table, &page->document);
    card_close(page);
}

// The confirmed slowdown that is greatest, in a sentence; or nothing.
static struct phrase worst_slowdown(const struct comparison *comparison) {
    const struct change *worst = NULL;
    for (size_t i = 0; i < comparison->count; i++) {
        const struct change *change = &comparison->changes[i];
        if (change->verdict == VERDICT_SLOWER && !change->allowed &&
            (worst == NULL || change->ratio > worst->ratio)) {
            worst = change;
        }
    }
    if (worst == NULL) {
        return (struct phrase){0};
    }
    return phrase_of("The worst is %s, at %s.", change_name(worst).text,
                     figure_change(worst->ratio).text);
}

static void write_hero(struct page *page, const struct comparison *comparison) {
    enum tone tone;
    struct phrase reason = comparison_reason(comparison, &tone), tally = {0};
    for (enum verdict verdict = 0; verdict <= VERDICT_MISSING; verdict++) {
        size_t count = 0;
        for (size_t i = 0; i < comparison->count; i++) {
            const struct change *change = &comparison->changes[i];
            count += change->verdict == verdict && !row_has_failed(&change->row) &&
                     !change_is_excused(change);
        }
        phrase_join(&tally,
                    count > 0 ? phrase_of("%zu %s", count, verdict_name(verdict)).text : "");
    }
    size_t excused = 0;
    for (size_t i = 0; i < comparison->count; i++) {
        excused += change_is_excused(&comparison->changes[i]);
    }
    phrase_join(&tally, excused > 0 ? phrase_of("%zu allowed", excused).text : "");
    page_headline(page, comparison_title(comparison).text, reason.text);
    page_text(page, "<p class=\"margin\">", worst_slowdown(comparison).text, "</p>\n");
    struct phrase outcome = phrase_of("%s", tone == TONE_GOOD  ? "Passed"
                                            : tone == TONE_BAD ? "Failed"
                                                               : "Not decided");
    phrase_join(&outcome, tally.text);
    buffer_puts(page->out, "<div class=\"badge\">");
    document_say(&page->document, tone, outcome.text);
    buffer_puts(page->out, "</div>\n");
}

bool render_comparison_html(const struct comparison *comparison, struct buffer *out,
                            struct failure *failure) {
    const struct change *picked[MOST_TABLE_ROWS];
    const struct row *rows[MOST_TABLE_ROWS];
    size_t count = pick_changes(comparison, picked, MOST_TABLE_ROWS);
    struct page page = page_open(out, comparison_title(comparison).text);
    buffer_puts(out, "<header><div>\n");
    write_hero(&page, comparison);
    say_comparison_remarks(&page.document, comparison, picked, count);
    buffer_puts(out, "</div></header>\n");
    if (count > 0) {
        document_say(&page.document, TONE_FAINT,
                     "The band is the threshold. A row is slower when all of its interval lies to "
                     "the right of the band, and faster when all lies to the left.");
        write_charts(&page, comparison);
        write_table(&page, comparison->metric, picked, count);
    }
    for (size_t i = 0; i < count; i++) {
        rows[i] = &picked[i]->row;
    }
    page_provenance(&page, rows, count);
    return page_close(&page, failure);
}
