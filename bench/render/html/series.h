// The contestants of a curve, and the read floor, as things to draw. Each has a shape of marker as
// well as a colour, and keeps both throughout a race.
#pragma once

#include "bench/render/html/chart.h"
#include "bench/render/races/curve.h"

enum { MOST_SERIES = 16, FLOOR_SERIES = MOST_SERIES };

// In the race's unit; NAN where the series has no figure.
double series_rate(const struct race *race, const struct sweep_point *point, size_t series);
// The series that have a figure somewhere on the curve. Returns how many.
size_t series_present(const struct curve *curve, size_t series[MOST_SERIES + 1]);
struct phrase series_name(const struct race *race, size_t series);

// Opens a group in the series' colour, to be closed with "</g>".
void series_open(struct page *page, size_t series);
// `tooltip` may be empty. `shift` is in pixels to the right of `across`.
void series_marker(struct page *page, size_t series, double across, int shift, double y,
                   const char *tooltip);
// With `class` "narrow" it shows only where there is no room for labels beside the lines.
void series_legend(struct page *page, const struct curve *curve, const char *class);
