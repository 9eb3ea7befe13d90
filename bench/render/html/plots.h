// The charts of a report, each in a card. One that would be empty is left out.
#pragma once

#include "bench/render/curve.h"
#include "bench/render/html/page.h"

// `place` says which heat it is, for the title.
void plot_ranking(struct page *page, const struct race *race, const struct heat *heat,
                  const char *place);
void plot_samples(struct page *page, const struct race *race, const struct heat *heat,
                  const char *place);
// Lines along a scale; along shapes or files, which have no order, a strip of markers for each.
void plot_curve(struct page *page, const struct curve *curve);
