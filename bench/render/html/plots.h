// The charts of a report, each in a card. One that would be empty is left out.
#pragma once

#include "bench/render/html/page.h"
#include "bench/render/races/curve.h"

// `place` says which point it is, for the title. All the points of a workload get the same axis.
void plot_ranking(struct page *page, const struct curve *workload, const struct sweep_point *point,
                  const char *place);
void plot_samples(struct page *page, const struct race *race, const struct sweep_point *point,
                  const char *place);
// Lines along a scale; along shapes or files, which have no order, a strip of markers for each.
// All get the same axis of costs.
void plot_curves(struct page *page, const struct curve *curves, size_t count);
