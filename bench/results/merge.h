// Tidies a report into which several files were read.
#pragma once

#include "bench/results/report.h"

// Keeps the first of rows that are the same in every column, as when a file is given twice. Rows
// that share only their key are separate measurements, and all stay.
void report_drop_copies(struct report *report, size_t *dropped);

// Gives each ranking that draws on several runs one baseline again. `reference_of` names a
// problem's reference variant, or returns NULL to leave that problem's rows alone.
void report_renew_speedups(struct report *report, const char *(*reference_of)(const char *problem));
