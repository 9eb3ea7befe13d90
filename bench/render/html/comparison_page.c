// A comparison as a page: the outcome, each row's interval against the threshold, and a table.
#include "bench/render/html/chart.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

// How far the axis reaches, in thresholds: one wild row must not squeeze the others together.
static const double REACH = 4;

static void write_change(struct strips *strips, const struct comparison *comparison,
                         const struct change *change) {
    const struct scale *scale = &strips->scale;
    double limit = 1 + change_threshold(comparison, change) / 100;
    enum tone tone = change_tone(change);
    struct phrase figure =
        phrase_pair(isnan(change->ratio) ? "" : figure_change(change->ratio).text,
                    change_verdict(comparison, change).text);
    strip_begin(strips, change_name(change).text, figure.text, tone);
    strip_box(strips, "band", 1 / limit, limit, 14);
    strip_interval(strips, tone_class(tone), change->low, change->high);
    if (!isnan(change->ratio)) {
        const char *shape = change->ratio > scale->high  ? "M-4-6l9 6-9 6z"
                            : change->ratio < scale->low ? "M4-6l-9 6 9 6z"
                                                         : "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0";
        buffer_printf(
            strips->page->out,
            "<svg class=\"marker estimate %s\" x=\"%.2f%%\" y=\"%d\"><path d=\"%s\"/></svg>\n",
            tone_class(tone), scale_across(scale, change->ratio), strips->y, shape);
    }
}

static void plot_changes(struct page *page, const struct summary *summary) {
    const struct comparison *comparison = summary->comparison;
    const struct change *const *picked = summary->changes;
    size_t count = MIN(summary->count, MOST_LINES);
    double limit = 1 + comparison->threshold_percent / 100;
    double edge = pow(fmax(limit, 1.002), REACH);
    struct scale scale = {1 / edge, edge, true};
    struct ticks ticks = {0};
    const double marks[] = {limit, 1 / limit, 1, scale.high, scale.low};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        ticks_add(&ticks, marks[i], marks[i] == 1 ? "0" : figure_change(marks[i]).text);
    }
    say(&page->document, TONE_FAINT,
        "The band is the threshold. A row is slower when all of its interval lies to the right of "
        "the band, and faster when all lies to the left. Otherwise it is the same if none lies to "
        "the right.");
    buffer_puts(page->out, "<div class=\"cards\">\n");
    for (size_t start = 0, end = 1; end <= count; end++) {
        if (end < count && row_order(&picked[start]->row, &picked[end]->row, BY_WORKLOAD) == 0) {
            continue;
        }
        struct phrase workload = phrase_workload(&picked[start]->row);
        card_open(page, workload.text[0] != '\0' ? workload.text : "Benchmarks", "");
        struct strips strips = strips_open(page, end - start, scale, &ticks);
        for (; start < end; start++) {
            write_change(&strips, comparison, picked[start]);
        }
        chart_close(page);
        card_close(page);
    }
    buffer_puts(page->out, "</div>\n");
    say_cut(&page->document, count, summary->count, "rows");
}

static void write_change_rows(struct page *page, const struct summary *summary, const char *title) {
    const struct row *rows[MOST_SORTABLE_LINES];
    size_t count = MIN(summary->count, MOST_SORTABLE_LINES);
    for (size_t i = 0; i < count; i++) {
        rows[i] = &summary->changes[i]->row;
    }
    card_open(page, title, "Choose a column to sort by it.");
    write_changes(&page->document, summary, 0, count);
    say_cut(&page->document, count, summary->count, "rows");
    card_close(page);
    page_provenance(page, rows, count);
}

void render_comparison_html(const struct comparison *comparison, struct buffer *out) {
    struct summary summary = comparison_summary(comparison);
    struct page page = page_open(out, summary.title.text);
    buffer_puts(out, "<header><div>\n");
    page_headline(&page, summary.title.text, (struct headline){.verdict = summary.reason});
    buffer_puts(out, "<div class=\"badge\">");
    say(&page.document, summary.tone, "%s%s%s", summary.outcome, summary.count > 0 ? " · " : "",
        summary.counts.text);
    buffer_puts(out, "</div>\n");
    say_comparison_remarks(&page.document, &summary, MOST_LINES);
    buffer_puts(out, "</div></header>\n");
    plot_flames(&page, comparison);
    if (comparison_newest_commit(comparison) > 0) {
        plot_trends(&page, comparison);
        write_change_rows(&page, &summary, "The newest commit against the oldest");
    } else if (summary.count > 0) {
        plot_changes(&page, &summary);
        write_change_rows(&page, &summary, "Rows");
    }
    page_close(&page);
    free(summary.changes);
}
