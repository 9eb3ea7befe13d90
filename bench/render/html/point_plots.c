// One point: ranked bars, and the spread of the samples.
#include "bench/render/html/chart.h"

#include <math.h>
#include <sys/param.h>

enum { MOST_DOTS = 100 };

static void write_bar(struct strips *strips, const struct race *race, const struct point *point,
                      const struct placing *placing) {
    const struct row *row = placing->row;
    struct phrase name = race_name(race, row);
    phrase_add(&name, "%s%s", row_is_doubted(row) ? " (unverified)" : "",
               row_is_flattered(row) ? " (not ranked)" : "");
    struct phrase figure = placing_figure(race, placing);
    if (!isnan(row->speedup) && point_compares(point, placing)) {
        phrase_join(&figure, figure_ratio(row->speedup).text);
        if (!isnan(row_speedup_uncertainty(row))) {
            phrase_add(&figure, " %s", figure_uncertainty(row_speedup_uncertainty(row)).text);
        }
    }
    bool leads = placing->leads && point->leaders < point->ranked;
    enum tone tone = leads ? TONE_STRONG : placing_tone(placing);
    strip_begin(strips, name.text, figure.text, tone);
    strip_box(strips, phrase_of("bar %s", tone_class(tone)).text, strips->scale.low, placing->cost,
              12);
    if (point->metric == METRIC_TIME && placing->standing != STANDING_UNMEASURED) {
        strip_interval(strips, "", row->ci_low_ns, row->ci_high_ns);
    }
}

static void plot_ranking(struct page *page, const struct race *race, const struct point *point,
                         struct scale scale) {
    double floor_ns = point->best->read_floor_ns;
    bool timed = point->metric == METRIC_TIME, has_floor = timed && floor_ns > 0;
    struct phrase explanation =
        timed ? phrase_of("The %s of one pass and its interval, on a log axis.", race->statistic)
              : phrase_of("One pass, on a log axis.");
    if (point->best->baseline[0] != '\0') {
        phrase_add(&explanation, " Speed-up over %s.", point->best->baseline);
    }
    struct phrase place = race_place(race, point, DIMENSION_COUNT);
    card_open(page, phrase_pair(timed ? "Time" : "Instructions", place.text).text,
              explanation.text);
    size_t shown = MIN(point->count, MOST_ITEMS);
    struct ticks ticks = ticks_round(&scale, timed);
    struct strips strips = strips_open(page, has_floor + shown, scale, &ticks);
    if (has_floor) {
        strip_begin(&strips, "read floor", units_time(floor_ns).text, TONE_FAINT);
        strip_box(&strips, "floor", scale.low, floor_ns, 10);
    }
    for (size_t i = 0; i < shown; i++) {
        write_bar(&strips, race, point, &point->placings[i]);
    }
    chart_close(page);
    say_cut(&page->document, shown, point->count, "rows");
    card_close(page);
}

static void include_samples(struct scale *scale, const struct placing *placing) {
    for (size_t i = 0; i < placing->row->sample_count; i++) {
        scale_include(scale, placing->row->samples_ns[i] / placing->cost);
    }
}

static void write_samples(struct strips *strips, const struct race *race,
                          const struct placing *placing) {
    const struct row *row = placing->row;
    struct scale range = EMPTY_SCALE;
    include_samples(&range, placing);
    struct phrase figure =
        phrase_of("%s to %s", figure_change(range.low).text, figure_change(range.high).text);
    strip_begin(strips, race_name(race, row).text, isnan(range.low) ? "no samples" : figure.text,
                TONE_PLAIN);
    strip_box(strips, "band", row->ci_low_ns / placing->cost, row->ci_high_ns / placing->cost, 14);
    size_t shown = isnan(range.low) ? 0 : MIN(row->sample_count, MOST_DOTS);
    for (size_t i = 0; i < shown; i++) {
        double sample = row->samples_ns[spread_index(i, shown, row->sample_count)];
        int stagger = (int)(i % 3) * 3 - 3; // so that equal samples do not hide each other
        buffer_printf(strips->page->out,
                      "<circle class=\"sample\" cx=\"%.2f%%\" cy=\"%d\" r=\"3\"/>\n",
                      scale_across(&strips->scale, sample / placing->cost), strips->y + stagger);
    }
}

static void plot_samples(struct page *page, const struct race *race, const struct point *point) {
    size_t shown = MIN(point->count, MOST_ITEMS);
    struct scale scale = EMPTY_SCALE;
    for (size_t i = 0; i < shown; i++) {
        include_samples(&scale, &point->placings[i]);
    }
    if (isnan(scale.low)) {
        return;
    }
    scale_include(&scale, 0.99);
    scale_include(&scale, 1.01);
    struct ticks ticks = {0};
    ticks_add(&ticks, 1, race->statistic);
    ticks_add(&ticks, scale.high, figure_change(scale.high).text);
    ticks_add(&ticks, scale.low, figure_change(scale.low).text);
    struct phrase explanation =
        phrase_of("Each dot is a sample, against its row's %s. The band is the 95%% interval.",
                  race->statistic);
    card_open(page, phrase_pair("Spread", race_place(race, point, DIMENSION_COUNT).text).text,
              explanation.text);
    struct strips strips = strips_open(page, shown, scale, &ticks);
    for (size_t i = 0; i < shown; i++) {
        write_samples(&strips, race, &point->placings[i]);
    }
    chart_close(page);
    card_close(page);
}

void plot_points(struct page *page, const struct race *race) {
    const struct point *end = race->featured + race->featured_count;
    struct scale scale = EMPTY_SCALE;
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
            plot_ranking(page, race, point, scale);
        }
    }
    for (const struct point *point = race->featured; point < end && race->metric == METRIC_TIME;
         point++) {
        plot_samples(page, race, point);
    }
}
