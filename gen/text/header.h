#pragma once

#include "gen/text/grid.h"

// Starts a grid: reads its header, or the first row of a grid that turns out to have none.
bool header_read(struct text_reader *reader);
// The fast path for a header that follows another grid's rows. If it returns false, nothing
// changed.
bool header_read_clean(struct text_reader *reader);
