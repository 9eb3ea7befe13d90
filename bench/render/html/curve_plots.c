// A sweep's costs along one dimension.
#include "bench/render/html/chart.h"

#include <math.h>
#include <sys/param.h>

enum { PLOT_TOP = 8, PLOT_BOTTOM = 308, LABEL_HEIGHT = 16, LABEL_COLUMNS = 18 };
// A series is a contestant or the read floor, and keeps its colour and marker throughout a race.
enum { COLOURS = 8, MOST_SERIES = 2 * COLOURS, FLOOR_SERIES = MOST_SERIES };

struct curve_plot {
    struct page *page;
    const struct curve *curve;
    struct scale along, cost;
    size_t series[MOST_SERIES + 1], series_count;
    size_t shown; // of the curve's points, evenly spread
};

static struct phrase series_name(const struct race *race, size_t series) {
    return series == FLOOR_SERIES ? phrase_of("read floor")
                                  : race_name(race, race->contestants[series]);
}

// Opens a group in the series' colour. When the colours and shapes run out they begin again,
// hollow.
static void series_open(struct page *page, size_t series) {
    if (series == FLOOR_SERIES) {
        buffer_puts(page->out, "<g class=\"series limit\">");
    } else {
        buffer_printf(page->out, "<g class=\"series c%zu%s\">", series % COLOURS,
                      series >= COLOURS ? " hollow" : "");
    }
}

// `shift` is in pixels to the right of `across`.
static void series_marker(struct page *page, size_t series, double across, int shift, double y,
                          const char *tooltip) {
    static const char *const shapes[] = {
        "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",                       // circle
        "M-3.5-3.5h7v7h-7z",                                       // square
        "M0-5l5 9h-10z",                                           // triangle
        "M0-5l5 5-5 5-5-5z",                                       // diamond
        "M0 5l5-9h-10z",                                           // triangle, upside down
        "M-1-5h2v4h4v2h-4v4h-2v-4h-4v-2h4z",                       // plus
        "M-4-4h8l-8 8h8z",                                         // hourglass
        "M0-5l1.5 3.5 3.5 1.5-3.5 1.5L0 5l-1.5-3.5L-5 0l3.5-1.5z", // star
    };
    const char *shape =
        series == FLOOR_SERIES ? "M-.5-5h1v10h-1z" : shapes[series % COUNT_OF(shapes)];
    series_open(page, series);
    buffer_printf(
        page->out,
        "<svg class=\"marker\" x=\"%.2f%%\" y=\"%.1f\"><path d=\"%s\" transform=\"translate(%d)\">",
        across, y, shape, shift);
    html_text(page->out, "<title>", tooltip, "</title></path></svg></g>\n");
}

// With `class` "narrow" it shows only where there is no room for labels beside the lines.
static void write_legend(const struct curve_plot *plot, const char *class) {
    struct page *page = plot->page;
    buffer_printf(page->out, "<ul class=\"legend %s\">\n", class);
    for (size_t i = 0; i < plot->series_count; i++) {
        buffer_puts(page->out, "<li><svg width=\"14\" height=\"14\" aria-hidden=\"true\">");
        struct phrase name = series_name(plot->curve->race, plot->series[i]);
        series_marker(page, plot->series[i], 50, 0, 7, name.text);
        html_text(page->out, "</svg>", name.text, "</li>\n");
    }
    buffer_puts(page->out, "</ul>\n");
}

static const struct point *point_at(const struct curve_plot *plot, size_t step) {
    return &plot->curve->points[spread_index(step, plot->shown, plot->curve->count)];
}

// In the race's unit; NAN where the series has no figure.
static double rate_at(const struct curve_plot *plot, size_t series, size_t step) {
    const struct race *race = plot->curve->race;
    const struct point *point = point_at(plot, step);
    if (series == FLOOR_SERIES) {
        double share = point->best->read_floor_ns / row_cost(point->best, METRIC_TIME);
        return race_rate(race, point->best) * (race_is_over_bytes(race) ? 1 / share : share);
    }
    const struct placing *placing =
        series < race->contestant_count ? point_find(point, race->contestants[series]) : NULL;
    return placing != NULL ? race_rate(race, placing->row) : NAN;
}

static double across_at(const struct curve_plot *plot, size_t step) {
    return scale_across(&plot->along, point_at(plot, step)->position[plot->curve->axis]);
}

static double height_of(const struct curve_plot *plot, double rate) {
    return (double)PLOT_BOTTOM - (PLOT_BOTTOM - PLOT_TOP) * scale_share(&plot->cost, rate);
}

static void write_marker(const struct curve_plot *plot, size_t series, size_t step, double x,
                         double y) {
    const struct race *race = plot->curve->race;
    double rate = rate_at(plot, series, step);
    struct phrase tooltip = phrase_of("%s, %s: %s %s", series_name(race, series).text,
                                      point_place(point_at(plot, step), plot->curve->axis).text,
                                      figure_compact(rate).text, race_unit(race).text);
    if (rate > 0) {
        series_marker(plot->page, series, x, 0, y, tooltip.text);
    }
}

// A point without a figure breaks the line.
static void write_series(const struct curve_plot *plot, size_t series) {
    series_open(plot->page, series);
    for (size_t step = 1; step < plot->shown; step++) {
        double from = rate_at(plot, series, step - 1), to = rate_at(plot, series, step);
        if (from > 0 && to > 0) {
            chart_line(plot->page, "", across_at(plot, step - 1), height_of(plot, from),
                       across_at(plot, step), height_of(plot, to));
        }
    }
    buffer_puts(plot->page->out, "</g>\n");
    size_t marked = MIN(plot->shown, MOST_ITEMS);
    for (size_t i = 0; i < marked; i++) {
        size_t step = spread_index(i, marked, plot->shown);
        write_marker(plot, series, step, across_at(plot, step),
                     height_of(plot, rate_at(plot, series, step)));
    }
}

struct end_label {
    size_t series;
    double y;
};

// Each label stands level with the end of its line, or as near to that as its neighbours allow.
static void place_end_labels(const struct curve_plot *plot, struct end_label *labels) {
    for (size_t i = 0; i < plot->series_count; i++) {
        size_t step = plot->shown - 1, place = i;
        while (step > 0 && !(rate_at(plot, plot->series[i], step) > 0)) {
            step--;
        }
        double y = height_of(plot, rate_at(plot, plot->series[i], step));
        for (; place > 0 && labels[place - 1].y > y; place--) {
            labels[place] = labels[place - 1];
        }
        labels[place] = (struct end_label){plot->series[i], y};
    }
    for (size_t i = 1; i < plot->series_count; i++) {
        labels[i].y = fmax(labels[i].y, labels[i - 1].y + (double)LABEL_HEIGHT);
    }
    double lowest = PLOT_BOTTOM;
    for (size_t i = plot->series_count; i-- > 0;) {
        labels[i].y = fmin(labels[i].y, lowest);
        lowest = labels[i].y - (double)LABEL_HEIGHT;
    }
}

static void write_end_labels(const struct curve_plot *plot) {
    struct end_label labels[MOST_SERIES + 1];
    place_end_labels(plot, labels);
    buffer_puts(plot->page->out, "<g class=\"wide\">\n");
    for (const struct end_label *label = labels; label < labels + plot->series_count; label++) {
        struct phrase name = series_name(plot->curve->race, label->series);
        series_marker(plot->page, label->series, 100, 12, label->y, name.text);
        buffer_printf(plot->page->out, "<text class=\"name\" x=\"100%%\" dx=\"22\" y=\"%.1f\">",
                      label->y + 4);
        chart_label(plot->page, name.text, LABEL_COLUMNS);
    }
    buffer_puts(plot->page->out, "</g>\n");
}

static void write_axes(const struct curve_plot *plot) {
    struct ticks costs = ticks_round(&plot->cost, false), places = {0};
    for (size_t i = 0; i < costs.count; i++) {
        chart_level(plot->page, height_of(plot, costs.values[i]), costs.labels[i].text);
    }
    size_t shown = MIN(plot->shown, 12);
    for (size_t i = 0; i < shown; i++) {
        const struct point *point = point_at(plot, spread_index(i, shown, plot->shown));
        ticks_add(&places, point->position[plot->curve->axis],
                  point_value(point, plot->curve->axis).text);
    }
    chart_axis(plot->page, &plot->along, &places, PLOT_TOP, PLOT_BOTTOM);
}

static void write_lines(const struct curve_plot *plot, const char *title) {
    struct page *page = plot->page;
    size_t widest = 0;
    for (size_t i = 0; i < plot->series_count; i++) {
        struct phrase name = series_name(plot->curve->race, plot->series[i]);
        widest = MAX(widest, text_width(text_clip(name.text, LABEL_COLUMNS).text));
    }
    buffer_printf(page->out, "<div class=\"lines\" style=\"--label-columns:%zu\">\n", widest);
    chart_open(page, title, PLOT_BOTTOM + AXIS_HEIGHT);
    write_axes(plot);
    for (size_t i = 0; i < plot->series_count; i++) {
        write_series(plot, plot->series[i]);
    }
    write_end_labels(plot);
    chart_close(page);
    html_text(page->out, "<p class=\"axis\">", dimension_name(plot->curve->axis), "</p></div>\n");
    write_legend(plot, "narrow");
}

static void write_strips(const struct curve_plot *plot, const char *title) {
    struct page *page = plot->page;
    const struct race *race = plot->curve->race;
    struct ticks ticks = ticks_round(&plot->cost, false);
    strips_open(page, title, plot->shown, &plot->cost, &ticks);
    for (size_t step = 0; step < plot->shown; step++) {
        const struct point *point = point_at(plot, step);
        struct phrase best =
            phrase_of("best %s", figure_compact(race_rate(race, point->best)).text);
        int y = strip_label(page, step, point_value(point, plot->curve->axis).text, best.text,
                            TONE_PLAIN);
        strip_track(page, &plot->cost, y);
        for (size_t i = 0; i < plot->series_count; i++) {
            double rate = rate_at(plot, plot->series[i], step);
            write_marker(plot, plot->series[i], step, scale_across(&plot->cost, rate), y);
        }
    }
    chart_close(page);
    write_legend(plot, "");
}

// Widens `cost` to hold the curve.
static struct curve_plot plan_plot(struct page *page, const struct curve *curve,
                                   struct scale *cost) {
    size_t most = dimension_is_scale(curve->axis) ? MOST_LINES : MOST_ITEMS;
    struct curve_plot plot = {
        .page = page, .curve = curve, .along = scale_empty(), .shown = MIN(curve->count, most)};
    plot.along.logarithmic = curve->axis != DIMENSION_DENSITY;
    for (size_t series = 0; series <= FLOOR_SERIES; series++) {
        bool is_present = false;
        for (size_t step = 0; step < plot.shown; step++) {
            scale_include(&plot.along, point_at(&plot, step)->position[curve->axis]);
            scale_include(cost, rate_at(&plot, series, step));
            is_present |= rate_at(&plot, series, step) > 0;
        }
        plot.series[plot.series_count] = series;
        plot.series_count += is_present;
    }
    return plot;
}

static void write_card(const struct curve_plot *plot) {
    struct page *page = plot->page;
    const struct curve *curve = plot->curve;
    struct phrase title = phrase_of("By %s", dimension_name(curve->axis));
    phrase_join(&title, curve_place(curve).text);
    struct phrase explanation =
        phrase_of("In %s, on a log axis: %s is better.", race_unit(curve->race).text,
                  race_is_over_bytes(curve->race) ? "more" : "less");
    if (curve->race->contestant_count > MOST_SERIES) {
        phrase_add(&explanation, " Only the first %d contestants are drawn.", MOST_SERIES);
    }
    card_open(page, title.text, explanation.text);
    (dimension_is_scale(curve->axis) ? write_lines : write_strips)(plot, title.text);
    say_cut(&page->document, plot->shown, curve->count, "points");
    say(&page->document, TONE_PLAIN, "%s", curve_leads(curve).text);
    card_close(page);
}

void plot_curves(struct page *page, struct curves curves) {
    struct scale cost = scale_empty();
    for (size_t i = 0; i < curves.count; i++) {
        plan_plot(page, &curves.items[i], &cost);
    }
    scale_pad(&cost);
    for (size_t i = 0; i < curves.count; i++) {
        struct curve_plot plot = plan_plot(page, &curves.items[i], &cost);
        plot.cost = cost;
        if (plot.series_count > 0) {
            write_card(&plot);
        }
    }
}
