// A sweep's costs along one dimension.
#include "bench/render/html/plots.h"

#include "bench/render/document/width.h"
#include "bench/render/html/series.h"

#include <math.h>

enum { PLOT_TOP = 8, PLOT_BOTTOM = 308, LABEL_HEIGHT = 16, LABEL_COLUMNS = 18 };
enum { MOST_POINTS = 200, MOST_MARKED = 24, MOST_STRIPS = 24 };

struct plot {
    struct page *page;
    const struct curve *curve;
    struct scale along, cost;
    size_t series[MOST_SERIES + 1], series_count;
    size_t shown; // of the curve's points, evenly spread
};

static const struct sweep_point *point_at(const struct plot *plot, size_t step) {
    return &plot->curve->points[spread_index(step, plot->shown, plot->curve->count)];
}

static double rate_at(const struct plot *plot, size_t series, size_t step) {
    return series_rate(plot->curve->race, point_at(plot, step), series);
}

static double across_at(const struct plot *plot, size_t step) {
    return scale_across(&plot->along, point_position(point_at(plot, step), plot->curve->axis));
}

static double height_of(const struct plot *plot, double rate) {
    return (double)PLOT_BOTTOM - (PLOT_BOTTOM - PLOT_TOP) * scale_share(&plot->cost, rate);
}

static struct phrase tooltip(const struct plot *plot, size_t series, size_t step) {
    const struct race *race = plot->curve->race;
    return phrase_of("%s, %s: %s %s", series_name(race, series).text,
                     point_place(point_at(plot, step), plot->curve->axis).text,
                     figure_compact(rate_at(plot, series, step)).text, race_unit(race).text);
}

// A point without a figure breaks the line.
static void write_series(const struct plot *plot, size_t series) {
    struct buffer *out = plot->page->out;
    series_open(plot->page, series);
    for (size_t step = 1; step < plot->shown; step++) {
        double from = rate_at(plot, series, step - 1), to = rate_at(plot, series, step);
        if (from > 0 && to > 0) {
            buffer_printf(out, "<line x1=\"%.2f%%\" y1=\"%.1f\" x2=\"%.2f%%\" y2=\"%.1f\"/>\n",
                          across_at(plot, step - 1), height_of(plot, from), across_at(plot, step),
                          height_of(plot, to));
        }
    }
    size_t marked = plot->shown < MOST_MARKED ? plot->shown : MOST_MARKED;
    for (size_t i = 0; i < marked; i++) {
        size_t step = spread_index(i, marked, plot->shown);
        if (rate_at(plot, series, step) > 0) {
            series_marker(plot->page, series, across_at(plot, step), 0,
                          height_of(plot, rate_at(plot, series, step)),
                          tooltip(plot, series, step).text);
        }
    }
    buffer_puts(out, "</g>\n");
}

struct end_label {
    size_t series;
    double y;
};

// Each label stands level with the end of its line, or as near to that as its neighbours allow.
static void place_end_labels(const struct plot *plot, struct end_label *labels) {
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

static void write_end_labels(const struct plot *plot) {
    struct end_label labels[MOST_SERIES + 1];
    place_end_labels(plot, labels);
    buffer_puts(plot->page->out, "<g class=\"wide\">\n");
    for (const struct end_label *label = labels; label < labels + plot->series_count; label++) {
        series_open(plot->page, label->series);
        series_marker(plot->page, label->series, 100, 12, label->y, "");
        buffer_printf(plot->page->out, "</g><text class=\"name\" x=\"100%%\" dx=\"22\" y=\"%.1f\">",
                      label->y + 4);
        chart_label(plot->page, series_name(plot->curve->race, label->series).text, LABEL_COLUMNS);
    }
    buffer_puts(plot->page->out, "</g>\n");
}

static void write_axes(const struct plot *plot) {
    struct ticks costs = ticks_round(&plot->cost, false), places = {0};
    for (size_t i = 0; i < costs.count; i++) {
        double y = height_of(plot, costs.values[i]);
        buffer_printf(plot->page->out,
                      "<line class=\"grid\" x2=\"100%%\" y1=\"%.1f\" y2=\"%.1f\"/>"
                      "<text class=\"tick end\" x=\"-6\" y=\"%.1f\">%s</text>\n",
                      y, y, y + 4, costs.labels[i].text);
    }
    size_t shown = plot->shown < 12 ? plot->shown : 12;
    for (size_t i = 0; i < shown; i++) {
        const struct sweep_point *point = point_at(plot, spread_index(i, shown, plot->shown));
        if (point_has(point, plot->curve->axis)) {
            ticks_add(&places, point_position(point, plot->curve->axis),
                      point_value(point, plot->curve->axis).text);
        }
    }
    chart_axis(plot->page, &plot->along, &places, PLOT_TOP, PLOT_BOTTOM);
}

static void write_lines(const struct plot *plot, const char *title) {
    struct page *page = plot->page;
    size_t widest = 0;
    for (size_t i = 0; i < plot->series_count; i++) {
        struct buffer name = {0};
        text_clip(&name, series_name(plot->curve->race, plot->series[i]).text, LABEL_COLUMNS);
        widest = text_width(buffer_text(&name)) > widest ? text_width(buffer_text(&name)) : widest;
        page->out->failed |= name.failed;
        buffer_free(&name);
    }
    buffer_printf(page->out, "<div class=\"lines\" style=\"--label-columns:%zu\">\n", widest);
    chart_open(page, title, PLOT_BOTTOM + AXIS_HEIGHT);
    write_axes(plot);
    for (size_t i = 0; i < plot->series_count; i++) {
        write_series(plot, plot->series[i]);
    }
    write_end_labels(plot);
    chart_close(page);
    page_text(page, "<p class=\"axis\">", dimension_name(plot->curve->axis), "</p></div>\n");
    series_legend(page, plot->curve, "narrow");
}

static void write_strips(const struct plot *plot, const char *title) {
    struct page *page = plot->page;
    const struct race *race = plot->curve->race;
    struct ticks ticks = ticks_round(&plot->cost, false);
    strips_open(page, title, plot->shown, &plot->cost, &ticks);
    for (size_t step = 0; step < plot->shown; step++) {
        const struct sweep_point *point = point_at(plot, step);
        struct phrase best =
            phrase_of("best %s", figure_compact(race_rate(race, point->rows[0])).text);
        int y = strip_label(page, step, point_value(point, plot->curve->axis).text, best.text,
                            TONE_PLAIN);
        strip_track(page, y);
        for (size_t i = 0; i < plot->series_count; i++) {
            double rate = rate_at(plot, plot->series[i], step);
            if (rate > 0) {
                series_open(page, plot->series[i]);
                series_marker(page, plot->series[i], scale_across(&plot->cost, rate), 0, y,
                              tooltip(plot, plot->series[i], step).text);
                buffer_puts(page->out, "</g>");
            }
        }
    }
    chart_close(page);
    series_legend(page, plot->curve, "");
}

// Widens `cost` to hold the curve.
static struct plot plan_plot(struct page *page, const struct curve *curve, struct scale *cost) {
    size_t most = dimension_is_scale(curve->axis) ? MOST_POINTS : MOST_STRIPS;
    struct plot plot = {.page = page,
                        .curve = curve,
                        .along = scale_empty(),
                        .shown = curve->count < most ? curve->count : most};
    plot.series_count = series_present(curve, plot.series);
    plot.along.logarithmic = curve->axis != DIMENSION_DENSITY;
    for (size_t step = 0; step < plot.shown; step++) {
        scale_include(&plot.along, point_position(point_at(&plot, step), curve->axis));
        for (size_t i = 0; i < plot.series_count; i++) {
            scale_include(cost, rate_at(&plot, plot.series[i], step));
        }
    }
    return plot;
}

static void write_card(const struct plot *plot) {
    struct page *page = plot->page;
    const struct curve *curve = plot->curve;
    struct phrase title = phrase_of("By %s", dimension_name(curve->axis));
    phrase_join(&title, curve_place(curve).text);
    struct phrase explanation =
        phrase_of("In %s, on a log axis: less is better.", race_unit(curve->race).text);
    if (plot->shown < curve->count) {
        phrase_add(&explanation, " %zu of %zu points are drawn.", plot->shown, curve->count);
    }
    if (curve->race->contestant_count > MOST_SERIES) {
        phrase_add(&explanation, " Only the first %d contestants are drawn.", MOST_SERIES);
    }
    card_open(page, title.text, explanation.text);
    (dimension_is_scale(curve->axis) ? write_lines : write_strips)(plot, title.text);
    document_say(&page->document, TONE_PLAIN, curve_leads(curve).text);
    card_close(page);
}

void plot_curves(struct page *page, const struct curve *curves, size_t count) {
    struct scale cost = scale_empty();
    for (size_t i = 0; i < count; i++) {
        plan_plot(page, &curves[i], &cost);
    }
    scale_pad(&cost);
    for (size_t i = 0; i < count; i++) {
        struct plot plot = plan_plot(page, &curves[i], &cost);
        plot.cost = cost;
        if (plot.series_count > 0) {
            write_card(&plot);
        }
    }
}
