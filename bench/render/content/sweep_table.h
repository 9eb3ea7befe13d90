// A sweep as one table: a line for each point, and a column for each contestant.
#pragma once

#include "bench/render/document/document.h"
#include "bench/render/races/curve.h"

// All that the sweep's workloads share, and what was swept.
struct phrase sweep_title(const struct race *race);
// With growth, changes of the lead and parallel efficiency in it.
void write_sweep_table(const struct document *document, struct race *race);
