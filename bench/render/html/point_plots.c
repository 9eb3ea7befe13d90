// One point: ranked bars, and the spread of the samples.
#include "bench/render/html/chart.h"

#include <math.h>
#include <sys/param.h>

enum { MOST_DOTS = 100 };

// The measured rows that a chart has room for.
struct drawn_rows {
    const struct placing *items[MOST_ITEMS];
    size_t count;
};

static struct drawn_rows rows_to_draw(const struct point *point) {
    struct drawn_rows drawn = {0};
    for (size_t i = 0; i < point->count && drawn.count < MOST_ITEMS; i++) {
        if (point->placings[i].standing != STANDING_UNMEASURED) {
            drawn.items[drawn.count++] = &point->placings[i];
        }
    }
    return drawn;
}

static struct phrase card_title(const struct race *race, const struct point *point,
                                const char *what) {
    struct phrase title = phrase_of("%s", what);
    phrase_join(&title, race_place(race, point, DIMENSION_COUNT).text);
    return title;
}

static void write_bar(struct page *page, const struct race *race, const struct point *point,
                      const struct placing *placing, size_t strip, const struct scale *scale) {
    const struct row *row = placing->row;
    struct phrase name = race_name(race, row);
    phrase_add(&name, "%s%s", row_is_doubted(row) ? " (unverified)" : "",
               row_is_flattered(row) ? " (not ranked)" : "");
    struct phrase figure = phrase_of("%s", figure_cost(placing->cost, point->metric).text);
    if (!isnan(row->speedup) && point_compares(point, placing)) {
        phrase_join(&figure, figure_ratio(row->speedup).text);
        if (!isnan(row_speedup_uncertainty(row))) {
            phrase_add(&figure, " %s", figure_uncertainty(row_speedup_uncertainty(row)).text);
        }
    }
    bool leads = placing->leads && point->leaders < point->ranked;
    enum tone tone = leads ? TONE_STRONG : placing_tone(placing);
    int y = strip_label(page, strip, name.text, figure.text, tone);
    strip_box(page, phrase_of("bar %s", tone_class(tone)).text, scale, scale->low, placing->cost, y,
              12);
    if (point->metric == METRIC_TIME) {
        strip_interval(page, "", scale, row->ci_low_ns, row->ci_high_ns, y);
    }
}

static void plot_ranking(struct page *page, const struct race *race, const struct point *point,
                         const struct scale *scale) {
    struct drawn_rows drawn = rows_to_draw(point);
    bool timed = point->metric == METRIC_TIME;
    double floor_ns = point->best->read_floor_ns;
    size_t first = timed && floor_ns > 0 ? 1 : 0;
    struct ticks ticks = ticks_round(scale, timed);
    struct phrase title = card_title(race, point, timed ? "Time" : "Instructions");
    struct phrase explanation =
        timed
            ? phrase_of("The %s of one pass and its interval, on a log axis.", race_statistic(race))
            : phrase_of("One pass, on a log axis.");
    if (point->best->baseline[0] != '\0') {
        phrase_add(&explanation, " Speed-up over %s.", point->best->baseline);
    }
    card_open(page, title.text, explanation.text);
    strips_open(page, title.text, first + drawn.count, scale, &ticks);
    if (first > 0) {
        int y = strip_label(page, 0, "read floor", units_time(floor_ns).text, TONE_FAINT);
        strip_box(page, "floor", scale, scale->low, floor_ns, y, 10);
    }
    for (size_t i = 0; i < drawn.count; i++) {
        write_bar(page, race, point, drawn.items[i], first + i, scale);
    }
    chart_close(page);
    say_cut(&page->document, drawn.count, point->measured, "rows");
    card_close(page);
}

static void include_samples(struct scale *scale, const struct placing *placing) {
    for (size_t i = 0; i < placing->row->sample_count; i++) {
        scale_include(scale, placing->row->samples_ns[i] / placing->cost);
    }
}

static void write_samples(struct page *page, const struct race *race, const struct placing *placing,
                          size_t strip, const struct scale *scale) {
    const struct row *row = placing->row;
    struct scale range = scale_empty();
    include_samples(&range, placing);
    struct phrase figure =
        phrase_of("%s to %s", figure_change(range.low).text, figure_change(range.high).text);
    int y = strip_label(page, strip, race_name(race, row).text,
                        isnan(range.low) ? "no samples" : figure.text, TONE_PLAIN);
    strip_track(page, scale, y);
    strip_box(page, "band", scale, row->ci_low_ns / placing->cost, row->ci_high_ns / placing->cost,
              y, 14);
    size_t shown = MIN(row->sample_count, MOST_DOTS);
    for (size_t i = 0; i < shown; i++) {
        double sample = row->samples_ns[spread_index(i, shown, row->sample_count)];
        int stagger = (int)(i % 3) * 3 - 3; // so that equal samples do not hide each other
        buffer_printf(page->out, "<circle class=\"sample\" cx=\"%.2f%%\" cy=\"%d\" r=\"3\"/>\n",
                      scale_across(scale, sample / placing->cost), y + stagger);
    }
}

static void plot_samples(struct page *page, const struct race *race, const struct point *point) {
    struct drawn_rows drawn = rows_to_draw(point);
    struct scale scale = scale_empty();
    for (size_t i = 0; i < drawn.count; i++) {
        include_samples(&scale, drawn.items[i]);
    }
    if (isnan(scale.low)) {
        return;
    }
    scale_include(&scale, 0.99);
    scale_include(&scale, 1.01);
    struct ticks ticks = {0};
    ticks_add(&ticks, 1, race_statistic(race));
    ticks_add(&ticks, scale.high, figure_change(scale.high).text);
    ticks_add(&ticks, scale.low, figure_change(scale.low).text);
    struct phrase title = card_title(race, point, "Spread");
    struct phrase explanation =
        phrase_of("Each dot is a sample, against its row's %s. The band is the 95%% interval.",
                  race_statistic(race));
    card_open(page, title.text, explanation.text);
    strips_open(page, title.text, drawn.count, &scale, &ticks);
    for (size_t i = 0; i < drawn.count; i++) {
        write_samples(page, race, drawn.items[i], i, &scale);
    }
    chart_close(page);
    card_close(page);
}

void plot_points(struct page *page, const struct race *race) {
    const struct point *end = race->featured + race->featured_count;
    struct scale scale = scale_empty();
    for (const struct point *point = race->featured; point < end; point++) {
        scale_include(&scale, race->has_floor ? point->best->read_floor_ns : NAN);
        for (size_t i = 0; i < point->count; i++) {
            scale_include(&scale, point->placings[i].cost);
            scale_include(&scale, point->placings[i].row->ci_high_ns);
        }
    }
    scale_include(&scale, scale.low / 2); // so that the shortest bar has a length
    scale_pad(&scale);
    for (const struct point *point = race->featured; point < end; point++) {
        if (point->measured > 0) {
            plot_ranking(page, race, point, &scale);
        }
    }
    for (const struct point *point = race->featured; point < end && race->metric == METRIC_TIME;
         point++) {
        plot_samples(page, race, point);
    }
}
