#pragma once

#include "gen/text/fields.h"

// Where a title holds numbers, and so may be damaged data. A line of 0 means nowhere.
struct title_numbers {
    struct text_place first;
    struct text_place closing_pair; // the first two that together end a line
};

// Passes all that stands above the first case, and enters a title in the report. Fails if there
// is no case.
bool title_skip(struct fields *fields, struct title_numbers *numbers);
