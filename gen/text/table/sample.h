#pragma once

#include "gen/text/table/line.h"

enum { SAMPLE_ROWS = 64 };

// The first few fields of the first rows.
struct sample {
    size_t rows;
    int64_t values[SAMPLE_ROWS][LINE_KEPT_FIELDS];
};

void sample_take(struct source *source, struct line first_row, struct sample *sample);
// Whether the first column counts up from 0 or 1.
bool sample_counts_up(const struct sample *sample);
// Whether the first column holds a value twice.
bool sample_repeats(const struct sample *sample);
// Whether two columns go through the points of a grid, with the `fast` one along its rows.
bool sample_lists_points(const struct sample *sample, size_t fast, size_t slow);
