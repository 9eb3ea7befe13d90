// For each row of a history, its cost through the commits as a chart and as a table.
#include "bench/render/html/chart.h"

#include <math.h>

enum { MOST_LEVELS = 6 };
// A stored history may hold anything; beyond this a ratio is drawn at the edge.
static const double GREATEST_RATIO = 1000;

static void add_levels(struct line_chart *chart) {
    double least = (chart->up.high - chart->up.low) / (double)MOST_LEVELS;
    double unit = pow(10, ceil(log10(least)));
    unit /= unit / 5 >= least ? 5 : unit / 2 >= least ? 2 : 1;
    for (int i = (int)ceil((chart->up.low - 1) / unit); 1 + i * unit <= chart->up.high; i++) {
        double ratio = 1 + i * unit;
        struct phrase label =
            unit >= 1 ? phrase_of("%g×", ratio) : phrase_of("%+g%%", 100 * i * unit);
        ticks_add(&chart->levels, ratio, i == 0 ? "0" : label.text);
    }
}

// The commits of real steps come first, so that they keep their labels.
static void add_commits(struct line_chart *chart, const struct trend *trend) {
    for (enum tone tone = TONE_BAD + 1; tone-- > TONE_PLAIN;) {
        for (const struct step *step = trend->steps; step < trend->steps + trend->count; step++) {
            if (step->tone == tone) {
                ticks_add(&chart->places, (double)step->change->commit_number,
                          phrase_of("%.7s", step->change->head_commit).text);
            }
        }
    }
}

static void write_chart(struct page *page, const struct trend *trend, size_t newest,
                        struct arena **arena) {
    double limit = 1 + fmax(trend->threshold_percent, 0.5) / 100;
    struct mark *marks = arena_allocate(arena, 1 + trend->count, sizeof *marks);
    struct line_chart chart = {.series = {{.count = 1 + trend->count, .marks = marks}},
                               .count = 1,
                               .along = {0, (double)newest, false},
                               .up = {1 / limit, limit, false},
                               .band = 1 + trend->threshold_percent / 100};
    *marks++ = (struct mark){.x = 0, .y = 1}; // the oldest commit
    for (const struct step *step = trend->steps; step < trend->steps + trend->count; step++) {
        const struct change *change = step->change;
        const char *tooltip = arena_printf(arena, "%s: %.7s %s", figure_change(change->ratio).text,
                                           change->head_commit, change->subject);
        enum tone tone = step->tone == TONE_PLAIN ? TONE_FAINT : step->tone;
        *marks++ =
            (struct mark){(double)change->commit_number, change->ratio, tooltip, .low = change->low,
                          .high = change->high,          .tone = tone};
        scale_include(&chart.up, fmin(change->ratio, change->low));
        scale_include(&chart.up, fmax(change->ratio, change->high));
    }
    chart.up = (struct scale){fmax(chart.up.low, 0), fmin(chart.up.high, GREATEST_RATIO), false};
    add_levels(&chart);
    add_commits(&chart, trend);
    write_line_chart(page, &chart, "commit");
}

void plot_trends(struct page *page, const struct comparison *history) {
    struct trends trends = history_trends(history, MOST_ITEMS);
    say(&page->document, TONE_FAINT, "%s The band is the threshold.", STEP_LEGEND);
    for (const struct trend *trend = trends.items; trend < trends.items + trends.shown; trend++) {
        card_open(page, trend_title(trend).text, trend_total(trend).text);
        write_chart(page, trend, comparison_newest_commit(history), &trends.arena);
        write_trend(&page->document, trend, false);
        card_close(page);
    }
    arena_free(&trends.arena);
}
