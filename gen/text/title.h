#pragma once

#include "gen/text/fields.h"

// Passes all that stands above the first case, and enters a title in the report. Fails if there
// is no case. `number` gets the place of the title's first number, or line 0.
bool title_skip(struct fields *fields, struct text_place *number);
