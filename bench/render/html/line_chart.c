// Series of markers, joined by lines.
#include "bench/render/html/chart.h"

enum { PLOT_TOP = 8, PLOT_BOTTOM = 308, LABEL_HEIGHT = 16 };

// Opens a group in the style's colour. When the colours and shapes run out they begin again,
// hollow.
static void series_open(struct page *page, size_t style, enum tone tone) {
    struct phrase colour = phrase_of("c%zu%s", style % COLOURS, style >= COLOURS ? " hollow" : "");
    buffer_printf(page->out, "<g class=\"series %s\">",
                  tone != TONE_PLAIN     ? tone_class(tone)
                  : style == FLOOR_STYLE ? "limit"
                                         : colour.text);
}

void series_marker(struct page *page, size_t style, enum tone tone, double across, double y,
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
    const char *shape = style == FLOOR_STYLE ? "M-.5-5h1v10h-1z" : shapes[style % COUNT_OF(shapes)];
    series_open(page, style, tone);
    buffer_printf(page->out, "<svg class=\"marker\" x=\"%.2f%%\" y=\"%.1f\"><path d=\"%s\">",
                  across, y, shape);
    html_text(page->out, "<title>", tooltip, "</title></path></svg></g>\n");
}

void series_legend(struct page *page, const struct line_chart *chart) {
    buffer_puts(page->out, "<ul class=\"legend\">\n");
    for (const struct series *each = chart->series; each < chart->series + chart->count; each++) {
        buffer_puts(page->out, "<li><svg width=\"14\" height=\"14\" aria-hidden=\"true\">");
        series_marker(page, each->style, TONE_PLAIN, 50, 7, each->name);
        html_text(page->out, "</svg>", each->name, "</li>\n");
    }
    buffer_puts(page->out, "</ul>\n");
}

static double height_of(const struct line_chart *chart, double y) {
    return (double)PLOT_BOTTOM - (PLOT_BOTTOM - PLOT_TOP) * scale_share(&chart->up, y);
}

// From the end, so that each marker covers the line that leaves it.
static void write_series(struct page *page, const struct line_chart *chart,
                         const struct series *series) {
    for (size_t i = series->count; i-- > 0;) {
        const struct mark *mark = &series->marks[i];
        if (!(mark->y > 0)) {
            continue;
        }
        double x = scale_across(&chart->along, mark->x), y = height_of(chart, mark->y);
        series_open(page, series->style, mark->tone);
        if (i > 0 && mark[-1].y > 0) {
            chart_line(page, "", scale_across(&chart->along, mark[-1].x),
                       height_of(chart, mark[-1].y), x, y);
        }
        if (mark->high > mark->low) {
            chart_line(page, "spread", x, height_of(chart, mark->low), x,
                       height_of(chart, mark->high));
        }
        buffer_puts(page->out, "</g>\n");
        if (mark->tooltip != NULL) {
            series_marker(page, series->style, mark->tone, x, y, mark->tooltip);
        }
    }
}

// A label stands above its marker, and is left out if it would meet another on a narrow screen.
static void write_mark_labels(struct page *page, const struct line_chart *chart) {
    enum { APART_PERCENT = 9 };
    struct mark placed[MOST_LINES];
    size_t count = 0;
    for (const struct series *each = chart->series; each < chart->series + chart->count; each++) {
        for (size_t i = 0; i < each->count && count < MOST_LINES; i++) {
            // The two ends come first, so that they keep their labels.
            const struct mark *mark = &each->marks[(i + each->count - 1) % each->count];
            struct mark at = {.x = scale_across(&chart->along, mark->x),
                              .y = height_of(chart, mark->y) - 7};
            bool is_free = mark->label != NULL;
            for (size_t j = 0; j < count; j++) {
                is_free &= fabs(placed[j].x - at.x) > (double)APART_PERCENT ||
                           fabs(placed[j].y - at.y) > (double)LABEL_HEIGHT;
            }
            if (is_free) {
                placed[count++] = at;
                chart_text(page, "tick", at.x, 0, at.y, text_clip(mark->label, 3).text);
            }
        }
    }
}

void write_line_chart(struct page *page, const struct line_chart *chart, const char *axis) {
    buffer_puts(page->out, "<div class=\"lines\">\n");
    chart_open(page, PLOT_BOTTOM + AXIS_HEIGHT);
    if (chart->band > 0) {
        double top = height_of(chart, chart->band);
        buffer_printf(page->out,
                      "<rect class=\"band\" width=\"100%%\" y=\"%.1f\" height=\"%.1f\"/>\n", top,
                      height_of(chart, 1 / chart->band) - top);
    }
    for (size_t i = 0; i < chart->levels.count; i++) {
        double y = height_of(chart, chart->levels.values[i]);
        chart_line(page, "grid", 0, y, 100, y);
        chart_text(page, "tick end", 0, -4, y + 4, chart->levels.labels[i].text);
    }
    chart_axis(page, &chart->along, &chart->places, PLOT_TOP, PLOT_BOTTOM);
    for (size_t i = 0; i < chart->count; i++) {
        write_series(page, chart, &chart->series[i]);
    }
    write_mark_labels(page, chart);
    chart_close(page);
    html_text(page->out, "<p class=\"axis\">", axis, "</p></div>\n");
}
