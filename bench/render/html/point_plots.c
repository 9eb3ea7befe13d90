// One point: ranked bars, and the spread of the samples.
#include "bench/render/html/plots.h"

#include "bench/render/html/chart.h"

#include <math.h>

enum { MOST_STRIPS = 24, MOST_DOTS = 100 };

static struct phrase card_title(const struct sweep_point *point, const char *title,
                                const char *place) {
    struct phrase text = phrase_of("%s", title);
    phrase_join(&text, place);
    if (point->measured > MOST_STRIPS) {
        phrase_join(&text, phrase_of("the first %d", MOST_STRIPS).text);
    }
    return text;
}

static struct phrase strip_name(const struct race *race, const struct sweep_point *point,
                                const struct row *row) {
    struct phrase name = race_name(race, row);
    phrase_add(&name, "%s%s", row_is_doubted(row) ? " (unverified)" : "",
               row_is_flattered(row) ? " (not ranked)" : "");
    if (point_has_twin(point, row)) {
        phrase_add(&name, " = %s", point_parent(point, row)->variant);
    }
    return name;
}

static void write_bar(struct page *page, const struct race *race, const struct sweep_point *point,
                      size_t rank, size_t strip, const struct scale *scale) {
    const struct row *row = point->rows[rank];
    double cost = row_cost(row, point->metric);
    bool leads = point_may_lead(point, row) && point->leaders < point->ranked;
    struct phrase figure = phrase_of("%s", figure_cost(cost, point->metric).text);
    if (!isnan(row->speedup) && point_shows_speedup(point, row)) {
        double uncertainty = row_speedup_uncertainty(row);
        phrase_join(&figure, figure_ratio(row->speedup).text);
        if (!isnan(uncertainty)) {
            phrase_add(&figure, " %s", figure_uncertainty(uncertainty).text);
        }
    }
    struct phrase name = strip_name(race, point, row);
    int y = strip_label(page, strip, name.text, figure.text,
                        leads                  ? TONE_STRONG
                        : rank < point->ranked ? TONE_PLAIN
                                               : TONE_FAINT);
    strip_box(page,
              leads                  ? "bar leader"
              : rank < point->ranked ? "bar"
                                     : "bar aside",
              scale_across(scale, scale->low), scale_across(scale, cost), y, 12);
    if (point->metric == METRIC_TIME && !isnan(row->ci_low_ns) && !isnan(row->ci_high_ns)) {
        strip_interval(page, "", scale_across(scale, row->ci_low_ns),
                       scale_across(scale, row->ci_high_ns), y);
    }
}

static double floor_of(const struct sweep_point *point) {
    return point->metric == METRIC_TIME ? point->rows[0]->read_floor_ns : NAN;
}

// It starts below the least cost, so that the shortest bar has a length.
static struct scale cost_scale(const struct curve *workload) {
    struct scale scale = scale_empty();
    for (const struct sweep_point *point = workload->points;
         point < workload->points + workload->count; point++) {
        scale_include(&scale, floor_of(point));
        for (size_t i = 0; i < point->measured; i++) {
            scale_include(&scale, row_cost(point->rows[i], point->metric));
            scale_include(&scale, point->rows[i]->ci_high_ns);
        }
    }
    scale_include(&scale, scale.low / 2);
    scale_pad(&scale);
    return scale;
}

void plot_ranking(struct page *page, const struct curve *workload, const struct sweep_point *point,
                  const char *place) {
    size_t order[MOST_STRIPS];
    size_t count = point_users_first(point, point->measured, order, MOST_STRIPS);
    if (count == 0) {
        return;
    }
    bool timed = point->metric == METRIC_TIME;
    double floor_ns = floor_of(point);
    size_t first = floor_ns > 0 ? 1 : 0;
    struct scale scale = cost_scale(workload);
    struct ticks ticks = ticks_round(&scale, timed);
    struct phrase title = card_title(point, timed ? "Time" : "Instructions", place);
    struct phrase explanation =
        phrase_of("One pass%s, on a log axis.", timed ? " and its interval" : "");
    if (point->rows[0]->baseline[0] != '\0') {
        phrase_add(&explanation, " Speed-up over %s.", point->rows[0]->baseline);
    }
    card_open(page, title.text, explanation.text);
    strips_open(page, title.text, first + count, &scale, &ticks);
    if (first > 0) {
        int y = strip_label(page, 0, "read floor", units_time(floor_ns).text, TONE_FAINT);
        strip_box(page, "floor", scale_across(&scale, scale.low), scale_across(&scale, floor_ns), y,
                  10);
    }
    for (size_t i = 0; i < count; i++) {
        write_bar(page, workload->race, point, order[i], first + i, &scale);
    }
    chart_close(page);
    card_close(page);
}

static struct scale sample_range(const struct row *row) {
    struct scale range = {NAN, NAN, false};
    for (size_t i = 0; i < row->sample_count; i++) {
        scale_include(&range, row->samples_ns[i] / row->median_ns);
    }
    return range;
}

static void write_samples(struct page *page, const struct race *race, const struct row *row,
                          size_t strip, const struct scale *scale) {
    struct scale range = sample_range(row);
    struct phrase figure =
        phrase_of("%s to %s", figure_change(range.low).text, figure_change(range.high).text);
    int y = strip_label(page, strip, race_name(race, row).text,
                        isnan(range.low) ? "no samples" : figure.text, TONE_PLAIN);
    strip_track(page, y);
    if (!isnan(row->ci_low_ns) && !isnan(row->ci_high_ns)) {
        strip_box(page, "band", scale_across(scale, row->ci_low_ns / row->median_ns),
                  scale_across(scale, row->ci_high_ns / row->median_ns), y, 14);
    }
    size_t shown = row->sample_count < MOST_DOTS ? row->sample_count : MOST_DOTS;
    for (size_t i = 0; i < shown; i++) {
        double sample = row->samples_ns[spread_index(i, shown, row->sample_count)];
        int stagger = (int)(i % 3) * 3 - 3; // so that equal samples do not hide each other
        buffer_printf(page->out, "<circle class=\"sample\" cx=\"%.2f%%\" cy=\"%d\" r=\"3\"/>\n",
                      scale_across(scale, sample / row->median_ns), y + stagger);
    }
}

void plot_samples(struct page *page, const struct race *race, const struct sweep_point *point,
                  const char *place) {
    size_t order[MOST_STRIPS];
    size_t count = point_users_first(point, point->metric == METRIC_TIME ? point->measured : 0,
                                     order, MOST_STRIPS);
    struct scale scale = scale_empty();
    for (size_t i = 0; i < count; i++) {
        struct scale range = sample_range(point->rows[order[i]]);
        scale_include(&scale, range.low);
        scale_include(&scale, range.high);
    }
    if (isnan(scale.low)) {
        return;
    }
    scale_include(&scale, 0.99);
    scale_include(&scale, 1.01);
    struct ticks ticks = {0};
    ticks_add(&ticks, 1, "median");
    ticks_add(&ticks, scale.high, figure_change(scale.high).text);
    ticks_add(&ticks, scale.low, figure_change(scale.low).text);
    struct phrase title = card_title(point, "Spread", place);
    card_open(page, title.text,
              "Each dot is a sample, against its row's median. The band is the 95% interval.");
    strips_open(page, title.text, count, &scale, &ticks);
    for (size_t i = 0; i < count; i++) {
        write_samples(page, race, point->rows[order[i]], i, &scale);
    }
    chart_close(page);
    card_close(page);
}
