// For each row of a history, its cost through the commits as a chart and as a table.
#include "bench/render/html/chart.h"

#include <math.h>

enum { PLOT_TOP = 10, PLOT_BOTTOM = 230, MOST_GRID_LINES = 6 };
// A stored history may hold anything; beyond this a ratio is drawn at the edge.
static const double GREATEST_RATIO = 1000;

struct trend_plot {
    struct page *page;
    const struct trend *trend;
    struct scale commits, ratios;
};

static double across(const struct trend_plot *plot, size_t commit_number) {
    return scale_across(&plot->commits, (double)commit_number);
}

static double down(const struct trend_plot *plot, double ratio) {
    return (double)PLOT_BOTTOM - (PLOT_BOTTOM - PLOT_TOP) * scale_share(&plot->ratios, ratio);
}

static void write_grid(const struct trend_plot *plot) {
    double least = (plot->ratios.high - plot->ratios.low) / (double)MOST_GRID_LINES;
    double unit = pow(10, ceil(log10(least)));
    unit /= unit / 5 >= least ? 5 : unit / 2 >= least ? 2 : 1;
    for (int i = (int)ceil((plot->ratios.low - 1) / unit); 1 + i * unit <= plot->ratios.high; i++) {
        double ratio = 1 + i * unit;
        struct phrase label =
            unit >= 1 ? phrase_of("%g×", ratio) : phrase_of("%+g%%", 100 * i * unit);
        chart_level(plot->page, down(plot, ratio), i == 0 ? "0" : label.text);
    }
}

// The commits of real steps come first, so that they keep their labels.
static void write_commit_axis(const struct trend_plot *plot) {
    struct ticks ticks = {0};
    for (enum tone tone = TONE_BAD + 1; tone-- > TONE_PLAIN;) {
        for (size_t i = 0; i < plot->trend->count; i++) {
            const struct change *point = plot->trend->points[i];
            if (trend_step(plot->trend, i).tone == tone) {
                ticks_add(&ticks, (double)point->commit_number,
                          phrase_of("%.7s", point->head_commit).text);
            }
        }
    }
    chart_axis(plot->page, &plot->commits, &ticks, PLOT_TOP, PLOT_BOTTOM);
}

// The line to the point is left out after a gap.
static void write_point(const struct trend_plot *plot, size_t index) {
    const struct change *point = plot->trend->points[index];
    struct step step = trend_step(plot->trend, index);
    double x = across(plot, point->commit_number), y = down(plot, point->ratio);
    struct phrase tooltip = phrase_of("%s: %.7s %s", figure_change(point->ratio).text,
                                      point->head_commit, point->subject);
    buffer_printf(plot->page->out, "<g class=\"%s\">",
                  tone_class(step.tone == TONE_PLAIN ? TONE_FAINT : step.tone));
    html_text(plot->page->out, "<title>", tooltip.text, "</title>\n");
    if (index == 0 || !isnan(plot->trend->points[index - 1]->ratio)) {
        chart_line(plot->page, "series", across(plot, point->commit_number - step.commits),
                   down(plot, step.from), x, y);
    }
    if (!isnan(point->low) && !isnan(point->high)) {
        chart_line(plot->page, "spread", x, down(plot, point->low), x, down(plot, point->high));
    }
    buffer_printf(plot->page->out,
                  "<circle class=\"marker\" cx=\"%.2f%%\" cy=\"%.1f\" r=\"3\"/></g>\n", x, y);
}

static void write_chart(struct page *page, const struct trend *trend, size_t newest) {
    double limit = 1 + fmax(trend->threshold_percent, 0.5) / 100;
    struct trend_plot plot = {page, trend, {0, (double)newest, false}, {1 / limit, limit, false}};
    for (size_t i = 0; i < trend->count; i++) {
        const struct change *point = trend->points[i];
        const double ratios[] = {point->ratio, point->low, point->high};
        for (size_t j = 0; j < 3; j++) {
            scale_include(&plot.ratios, ratios[j] < 0 ? 0 : ratios[j]);
        }
    }
    plot.ratios.high = fmin(plot.ratios.high, GREATEST_RATIO);
    limit = 1 + trend->threshold_percent / 100;
    buffer_puts(page->out, "<div class=\"lines\">\n");
    chart_open(page, trend_total(trend).text, PLOT_BOTTOM + AXIS_HEIGHT);
    buffer_printf(page->out, "<rect class=\"band\" width=\"100%%\" y=\"%.1f\" height=\"%.1f\"/>\n",
                  down(&plot, limit), down(&plot, 1 / limit) - down(&plot, limit));
    write_grid(&plot);
    write_commit_axis(&plot);
    for (size_t i = trend->count; i-- > 0;) {
        if (!isnan(trend->points[i]->ratio)) {
            write_point(&plot, i);
        }
    }
    chart_close(page);
    buffer_puts(page->out, "</div>\n");
}

void plot_trends(struct page *page, const struct comparison *history) {
    struct trends trends = history_trends(history, MOST_ITEMS);
    say(&page->document, TONE_FAINT, "%s The band is the threshold.", STEP_LEGEND);
    for (const struct trend *trend = trends.items; trend < trends.items + trends.shown; trend++) {
        card_open(page, trend_title(trend).text, trend_total(trend).text);
        write_chart(page, trend, comparison_newest_commit(history));
        write_trend(&page->document, trend, false);
        card_close(page);
    }
    arena_free(&trends.arena);
}
