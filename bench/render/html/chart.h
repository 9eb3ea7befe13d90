// What the charts are made of. They have no viewBox: positions across are percentages and text
// keeps its size, so one chart serves every screen. Labels are monospaced, which makes their width
// known here, and are chosen to fit the narrowest screen.
#pragma once

#include "bench/render/html/page.h"

struct scale {
    double low, high;
    bool logarithmic;
};

// A logarithmic scale that holds nothing yet.
static const struct scale EMPTY_SCALE = {NAN, NAN, true};
// Widens it to hold the value, unless that is NAN or outside its domain.
void scale_include(struct scale *scale, double value);
// Adds a margin, and gives an empty or very short scale some length.
void scale_pad(struct scale *scale);
// From 0 to 1; a value outside the scale stops at its end.
double scale_share(const struct scale *scale, double value);
// The same, as a percentage of the chart's width that leaves room for a marker at each side.
double scale_across(const struct scale *scale, double value);

enum { MOST_TICKS = 32 };
struct ticks {
    double values[MOST_TICKS];
    struct short_text labels[MOST_TICKS];
    size_t count;
};

// Where labels would collide, the one that was added first is kept.
void ticks_add(struct ticks *ticks, double value, const char *label);
// Round values on a logarithmic scale, labelled as times or as plain numbers.
struct ticks ticks_round(const struct scale *scale, bool as_times);

// A chart stands in an open card, whose title describes it for those who cannot see it.
void chart_open(struct page *page, int height);
void chart_close(struct page *page);
// Vertical grid lines from `top` to `bottom`, and their labels below. That takes AXIS_HEIGHT.
enum { AXIS_HEIGHT = 24 };
void chart_axis(struct page *page, const struct scale *scale, const struct ticks *ticks, int top,
                int bottom);
// `x1` and `x2` are percentages.
void chart_line(struct page *page, const char *class, double x1, double y1, double x2, double y2);
// `x` is a percentage, and `shift` is pixels to the right of that.
void chart_text(struct page *page, const char *class, double x, double shift, double y,
                const char *text);

// A chart of strips: each has a name and a figure, and below them a track to draw on.
struct strips {
    struct page *page;
    struct scale scale;
    int y; // the middle of the present track
};

// Opens the chart, with its vertical grid lines first, so that all else covers them.
struct strips strips_open(struct page *page, size_t count, struct scale scale,
                          const struct ticks *ticks);
void strip_begin(struct strips *strips, const char *name, const char *figure, enum tone tone);
// A box on the track, and an interval with end caps, between two values. Nothing if one is NAN.
void strip_box(const struct strips *strips, const char *class, double from, double to, int height);
void strip_interval(const struct strips *strips, const char *class, double from, double to);

// A style is a colour and a marker. The last is the read floor's.
enum { COLOURS = 8, MOST_SERIES = 2 * COLOURS, FLOOR_STYLE = MOST_SERIES };

struct mark {
    double x, y;         // a y of NAN breaks the line
    const char *tooltip; // NULL for a bend of the line, without a marker
    const char *label;   // may be NULL
    double low, high;    // an interval around y, or 0
    enum tone tone;      // unless it is plain, it colours the mark and the line that leads to it
};

struct line_chart {
    struct series {
        const char *name;
        size_t style, count;
        struct mark *marks;
    } series[MOST_SERIES + 1];
    size_t count;
    struct scale along, up;
    struct ticks places, levels; // along it and up it
    double band;                 // unless this is 0, a band reaches from its inverse up to it
};

// `axis` names what lies along the chart.
void write_line_chart(struct page *page, const struct line_chart *chart, const char *axis);
// `across` is a percentage.
void series_marker(struct page *page, size_t style, enum tone tone, double across, double y,
                   const char *tooltip);
void series_legend(struct page *page, const struct line_chart *chart);
