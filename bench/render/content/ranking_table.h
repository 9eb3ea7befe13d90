// The ranked table of one workload, which is a curve along threads.
#pragma once

#include "bench/render/document/document.h"
#include "bench/render/races/curve.h"

struct phrase workload_title(const struct race *race, const struct sweep_point *point);
// The rows by rank, and who won.
void write_ranking(const struct document *document, const struct curve *workload);
void say_ranking_legend(const struct document *document, const struct race *race);
void say_efficiency(const struct document *document, const struct curve *workload);
