// Compares two stored reports, row by row.
#pragma once

#include "bench/results/comparison.h"

// Adds changes and notes to a comparison whose names, metric and threshold are set: the head's
// rows in their order, then those that only the base has.
bool compare_reports(const struct report *base, const struct report *head,
                     struct comparison *comparison, struct failure *failure);
double compare_default_threshold(enum metric metric);

// A row and its counterpart in the other report. Either is NULL if that report has none.
struct match {
    const struct row *base, *head;
};

// Fills `matches`, which starts zeroed with a place for each of the head's rows and then for each
// of the base's. A place stays empty if its row stands in another, or a later row has its key.
bool match_rows(const struct report *base, const struct report *head, struct match *matches,
                struct comparison *comparison, struct failure *failure);

// Takes the machine's drift out of the change's ratio, and sets its interval and verdict.
// `reference` was timed beside the row in both runs, or is NULL.
void judge_times(struct match match, const struct match *reference, struct comparison *comparison,
                 struct change *change);
