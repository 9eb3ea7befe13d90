// A sweep's costs along one dimension.
#include "bench/render/html/chart.h"

#include <math.h>
#include <sys/param.h>

// A contestant's place in the race is its style in every chart. NAN where it has no figure.
static double rate_at(const struct race *race, const struct point *point, size_t style) {
    if (style == FLOOR_STYLE) {
        double share = point->best->read_floor_ns / row_cost(point->best, METRIC_TIME);
        return race_rate(race, point->best) * (race->is_over_bytes ? 1 / share : share);
    }
    const struct placing *placing =
        style < race->contestant_count ? point_find(point, race->contestants[style]) : NULL;
    return placing != NULL ? race_rate(race, placing->row) : NAN;
}

static size_t points_shown(const struct curve *curve) {
    return MIN(curve->count, DIMENSIONS[curve->axis].is_scale ? MOST_LINES : MOST_ITEMS);
}

// Widens `cost` to hold the curve.
static struct line_chart plan_curve_chart(const struct curve *curve, struct scale *cost) {
    const struct race *race = curve->race;
    struct line_chart chart = {.along = {NAN, NAN, curve->axis != DIMENSION_DENSITY}};
    size_t shown = points_shown(curve), ticks = MIN(shown, 12);
    for (size_t style = 0; style <= FLOOR_STYLE; style++) {
        struct phrase name = style == FLOOR_STYLE || style >= race->contestant_count
                                 ? phrase_of("read floor")
                                 : race_name(race, race->contestants[style]);
        struct mark *marks = arena_allocate(race->arena, shown, sizeof *marks);
        bool is_present = false;
        for (size_t step = 0; step < shown; step++) {
            const struct point *point = curve_at(curve, step, shown);
            double rate = rate_at(race, point, style);
            const char *tooltip = arena_printf(race->arena, "%s, %s: %s %s", name.text,
                                               point_place(point, curve->axis).text,
                                               figure_compact(rate).text, race->unit);
            bool has_marker = step % ((shown - 1) / MOST_ITEMS + 1) == 0;
            marks[step] = (struct mark){point->position[curve->axis], rate,
                                        .tooltip = has_marker ? tooltip : NULL};
            scale_include(&chart.along, marks[step].x);
            scale_include(cost, rate);
            is_present |= rate > 0;
        }
        chart.series[chart.count] =
            (struct series){arena_text(race->arena, name.text), style, shown, marks};
        chart.count += is_present;
    }
    for (size_t i = 0; i < ticks; i++) {
        const struct point *point = curve_at(curve, spread_index(i, ticks, shown), shown);
        ticks_add(&chart.places, point->position[curve->axis],
                  point_value(point, curve->axis).text);
    }
    return chart;
}

static void write_strips(struct page *page, const struct curve *curve,
                         const struct line_chart *chart) {
    size_t shown = points_shown(curve);
    struct strips strips = strips_open(page, shown, chart->up, &chart->levels);
    for (size_t step = 0; step < shown; step++) {
        const struct point *point = curve_at(curve, step, shown);
        struct phrase best =
            phrase_of("best %s", figure_compact(race_rate(curve->race, point->best)).text);
        strip_begin(&strips, point_value(point, curve->axis).text, best.text, TONE_PLAIN);
        for (const struct series *each = chart->series; each < chart->series + chart->count;
             each++) {
            const struct mark *mark = &each->marks[step];
            if (mark->y > 0) {
                series_marker(page, each->style, TONE_PLAIN, scale_across(&chart->up, mark->y),
                              strips.y, mark->tooltip);
            }
        }
    }
    chart_close(page);
}

static void write_card(struct page *page, const struct curve *curve,
                       const struct line_chart *chart) {
    struct phrase title = phrase_of("By %s", DIMENSIONS[curve->axis].name);
    phrase_join(&title, curve_place(curve).text);
    struct phrase explanation = phrase_of("In %s, on a log axis: %s is better.", curve->race->unit,
                                          curve->race->is_over_bytes ? "more" : "less");
    if (curve->race->contestant_count > MOST_SERIES) {
        phrase_add(&explanation, " Only the first %d contestants are drawn.", MOST_SERIES);
    }
    card_open(page, title.text, explanation.text);
    if (DIMENSIONS[curve->axis].is_scale) {
        write_line_chart(page, chart, DIMENSIONS[curve->axis].name);
    } else {
        write_strips(page, curve, chart);
    }
    series_legend(page, chart);
    say_cut(&page->document, points_shown(curve), curve->count, "points");
    say(&page->document, TONE_PLAIN, "%s", curve_leads(curve).text);
    card_close(page);
}

void plot_curves(struct page *page, struct curves curves) {
    struct scale cost = EMPTY_SCALE;
    for (size_t i = 0; i < curves.count; i++) {
        plan_curve_chart(&curves.items[i], &cost);
    }
    scale_pad(&cost);
    for (size_t i = 0; i < curves.count; i++) {
        struct line_chart chart = plan_curve_chart(&curves.items[i], &(struct scale){0});
        chart.up = cost;
        chart.levels = ticks_round(&cost, false);
        if (chart.count > 0) {
            write_card(page, &curves.items[i], &chart);
        }
    }
}
