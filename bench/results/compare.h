// Compares two stored reports, row by row.
#pragma once

#include "bench/results/comparison.h"

// Stored times of identical code differ by tens of percent; instruction counts hardly at all.
double compare_default_threshold(enum metric metric);

// Adds changes and notes to a comparison whose names, metric and threshold are set: the head's
// rows in their order, then those that only the base has.
bool compare_reports(const struct report *base, const struct report *head,
                     struct comparison *comparison, struct failure *failure);
