#include "bench/render/html/chart.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

// These follow from the sizes in chart.css and page.css.
static const double NARROWEST_PLOT = 260, TICK_CHARACTER = 6.7, TICK_GAP = 6;
enum { NARROW_COLUMNS = 42, WIDE_COLUMNS = 60, STANDALONE_WIDTH = 640, STRIP_HEIGHT = 38 };

// A page's first chart carries its styles, and its tags begin lines, so it can be cut out whole.
void chart_open(struct page *page, int height) {
    buffer_printf(page->out,
                  "<svg class=\"chart\" xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" "
                  "height=\"%d\" role=\"img\"",
                  STANDALONE_WIDTH, height);
    html_text(page->out, " aria-label=\"", page->card_title.text, "\">\n");
    if (page->charts++ == 0) {
        buffer_printf(page->out, "<style>\n%s</style>\n", asset_chart_css);
    }
}

void chart_close(struct page *page) {
    buffer_puts(page->out, "</svg>\n");
}

void chart_text(struct page *page, const char *class, double x, double shift, double y,
                const char *text) {
    buffer_printf(page->out, "<text class=\"%s\" x=\"%.2f%%\" dx=\"%.1f\" y=\"%.1f\">", class, x,
                  shift, y);
    html_text(page->out, "", text, "</text>\n");
}

void chart_line(struct page *page, const char *class, double x1, double y1, double x2, double y2) {
    buffer_printf(page->out,
                  "<line class=\"%s\" x1=\"%.2f%%\" y1=\"%.1f\" x2=\"%.2f%%\" y2=\"%.1f\"/>\n",
                  class, x1, y1, x2, y2);
}

void chart_axis(struct page *page, const struct scale *scale, const struct ticks *ticks, int top,
                int bottom) {
    double lefts[MOST_TICKS], rights[MOST_TICKS];
    size_t placed = 0;
    for (size_t i = 0; i < ticks->count; i++) {
        double percent = scale_across(scale, ticks->values[i]);
        double x = percent / 100 * NARROWEST_PLOT;
        double width = TICK_CHARACTER * (double)text_width(ticks->labels[i].text);
        double left = fmin(fmax(x - width / 2, 0), NARROWEST_PLOT - width);
        chart_line(page, "grid", percent, top, percent, bottom + 4);
        bool is_free = true;
        for (size_t j = 0; j < placed; j++) {
            is_free &= left >= rights[j] + TICK_GAP || left + width + TICK_GAP <= lefts[j];
        }
        if (is_free) {
            lefts[placed] = left;
            rights[placed++] = left + width;
            chart_text(page, "tick", percent, left - x, bottom + 18, ticks->labels[i].text);
        }
    }
}

struct strips strips_open(struct page *page, size_t count, struct scale scale,
                          const struct ticks *ticks) {
    int bottom = (int)count * STRIP_HEIGHT;
    chart_open(page, bottom + AXIS_HEIGHT);
    chart_axis(page, &scale, ticks, 0, bottom);
    return (struct strips){page, scale, 27 - STRIP_HEIGHT};
}

void strip_begin(struct strips *strips, const char *name, const char *figure, enum tone tone) {
    struct page *page = strips->page;
    strips->y += STRIP_HEIGHT;
    int y = strips->y - 12;
    size_t taken = MIN(text_width(figure), NARROW_COLUMNS / 3 * 2);
    // A long name is written twice, cut for each kind of screen, and the styles show one.
    struct phrase narrow = text_clip(name, NARROW_COLUMNS - taken);
    struct phrase wide = text_clip(name, WIDE_COLUMNS - taken);
    const char *class = tone_class(tone);
    if (strcmp(narrow.text, wide.text) == 0) {
        chart_text(page, class, 2, 0, y, wide.text);
    } else {
        chart_text(page, phrase_of("%s narrow", class).text, 2, 0, y, narrow.text);
        chart_text(page, phrase_of("%s wide", class).text, 2, 0, y, wide.text);
    }
    chart_text(page, phrase_of("%s end", class).text, 98, 0, y, text_clip(figure, taken).text);
    strip_box(strips, "track", strips->scale.low, strips->scale.high, 2);
}

void strip_box(const struct strips *strips, const char *class, double from, double to, int height) {
    double left = scale_across(&strips->scale, from), right = scale_across(&strips->scale, to);
    if (!isnan(from + to)) {
        buffer_printf(
            strips->page->out,
            "<rect class=\"%s\" x=\"%.2f%%\" width=\"%.2f%%\" y=\"%d\" height=\"%d\" rx=\"2\"/>\n",
            class, left, fmax(right - left, 0.2), strips->y - height / 2, height);
    }
}

void strip_interval(const struct strips *strips, const char *class, double from, double to) {
    double left = scale_across(&strips->scale, from), right = scale_across(&strips->scale, to);
    struct phrase classes = phrase_of("interval %s", class);
    if (!isnan(from + to)) {
        chart_line(strips->page, classes.text, left, strips->y, right, strips->y);
        chart_line(strips->page, classes.text, left, strips->y - 4, left, strips->y + 4);
        chart_line(strips->page, classes.text, right, strips->y - 4, right, strips->y + 4);
    }
}

// Stored reports may hold anything; beyond these a figure is drawn at the scale's end.
static const double LEAST = 1e-6, GREATEST = 1e18;
static const double MARGIN_PERCENT = 2;

void scale_include(struct scale *scale, double value) {
    if (scale->logarithmic && value > 0) {
        value = fmin(fmax(value, LEAST), GREATEST);
    } else if (scale->logarithmic || !isfinite(value)) {
        return;
    }
    scale->low = fmin(scale->low, value);
    scale->high = fmax(scale->high, value);
}

// Any range of six-fold holds two of the ticks 1, 2, 5, 10.
void scale_pad(struct scale *scale) {
    if (isnan(scale->low)) {
        scale->low = scale->high = 1;
    }
    double range = scale->high / scale->low;
    double margin = fmax(pow(range, 0.03), sqrt(6 / range));
    scale->low /= margin;
    scale->high *= margin;
}

double scale_share(const struct scale *scale, double value) {
    if (!(scale->high > scale->low)) {
        return 0.5;
    }
    double share = scale->logarithmic ? log(value / scale->low) / log(scale->high / scale->low)
                                      : (value - scale->low) / (scale->high - scale->low);
    return fmin(fmax(share, 0), 1);
}

double scale_across(const struct scale *scale, double value) {
    return MARGIN_PERCENT + (100 - 2 * MARGIN_PERCENT) * scale_share(scale, value);
}

void ticks_add(struct ticks *ticks, double value, const char *label) {
    if (ticks->count < MOST_TICKS && !isnan(value)) {
        ticks->values[ticks->count] = value;
        snprintf(ticks->labels[ticks->count++].text, sizeof ticks->labels->text, "%.31s", label);
    }
}

struct ticks ticks_round(const struct scale *scale, bool as_times) {
    static const double multiples[] = {1, 5, 2};
    int first = (int)floor(log10(scale->low)), last = (int)floor(log10(scale->high));
    size_t kinds = scale->high / scale->low < 100 ? 3 : 1;
    struct ticks ticks = {0};
    for (size_t kind = 0; kind < kinds; kind++) {
        for (int power = first; power <= last; power++) {
            double value = multiples[kind] * pow(10, power);
            if (value >= scale->low && value <= scale->high) {
                ticks_add(&ticks, value, (as_times ? units_time : figure_compact)(value).text);
            }
        }
    }
    return ticks;
}
