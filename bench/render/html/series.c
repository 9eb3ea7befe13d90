#include "bench/render/html/series.h"

#include "bench/base/memory.h"

#include <math.h>

enum { COLOURS = 8 };

double series_rate(const struct race *race, const struct sweep_point *point, size_t series) {
    if (series != FLOOR_SERIES) {
        return race_rate(race, point_find(point, race->contestants[series]));
    }
    const struct row *row = point->rows[0];
    return race->has_floor ? race_rate(race, row) * row->read_floor_ns / row->median_ns : NAN;
}

size_t series_present(const struct curve *curve, size_t series[MOST_SERIES + 1]) {
    size_t count = 0;
    for (size_t next = 0; next <= FLOOR_SERIES; next++) {
        bool exists = next == FLOOR_SERIES || next < curve->race->contestant_count;
        for (size_t i = 0; exists && i < curve->count; i++) {
            if (series_rate(curve->race, &curve->points[i], next) > 0) {
                series[count++] = next;
                break;
            }
        }
    }
    return count;
}

struct phrase series_name(const struct race *race, size_t series) {
    return series == FLOOR_SERIES ? phrase_of("read floor")
                                  : race_name(race, race->contestants[series]);
}

// When the colours and shapes run out they begin again, hollow.
void series_open(struct page *page, size_t series) {
    if (series == FLOOR_SERIES) {
        buffer_puts(page->out, "<g class=\"series limit\">");
    } else {
        buffer_printf(page->out, "<g class=\"series c%zu%s\">", series % COLOURS,
                      series >= COLOURS ? " hollow" : "");
    }
}

void series_marker(struct page *page, size_t series, double across, int shift, double y,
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
    buffer_printf(page->out, "<svg class=\"marker\" x=\"%.2f%%\" y=\"%.1f\"><path d=\"%s\"", across,
                  y,
                  series == FLOOR_SERIES ? "M-.5-5h1v10h-1z" : shapes[series % COUNT_OF(shapes)]);
    if (shift != 0) {
        buffer_printf(page->out, " transform=\"translate(%d)\"", shift);
    }
    buffer_putc(page->out, '>');
    if (tooltip[0] != '\0') {
        page_text(page, "<title>", tooltip, "</title>");
    }
    buffer_puts(page->out, "</path></svg>\n");
}

void series_legend(struct page *page, const struct curve *curve, const char *class) {
    size_t series[MOST_SERIES + 1];
    size_t count = series_present(curve, series);
    buffer_printf(page->out, "<ul class=\"legend %s\">\n", class);
    for (size_t i = 0; i < count; i++) {
        buffer_puts(page->out, "<li><svg width=\"14\" height=\"14\" aria-hidden=\"true\">");
        series_open(page, series[i]);
        series_marker(page, series[i], 50, 0, 7, "");
        page_text(page, "</g></svg>", series_name(curve->race, series[i]).text, "</li>\n");
    }
    buffer_puts(page->out, "</ul>\n");
}
