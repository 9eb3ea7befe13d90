// The tables of a race, with the words that explain them.
#pragma once

#include "bench/render/curve.h"
#include "bench/render/document.h"

// For one workload, which is a curve along threads: its rows by rank, and who won.
void write_ranking(const struct document *document, const struct curve *workload);
void say_ranking_legend(const struct document *document, const struct race *race);
void say_efficiency(const struct document *document, const struct curve *workload);

// For a sweep: a line for each point, and a column for each contestant.
void write_matrix(const struct document *document, struct race *race);

// Titles that say what ran: the curve's workload, and all that the sweep's workloads share.
struct phrase workload_title(const struct race *race, const struct heat *heat);
struct phrase sweep_title(const struct race *race);

// Half the width of a row's interval, on its wider side, as a share of the median; or NAN.
double row_uncertainty(const struct row *row);
struct phrase phrase_uncertainty(const struct row *row);
struct short_text figure_memory(const struct row *row);
void say_races_left_out(const struct document *document, const struct races *races);
