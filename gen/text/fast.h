#pragma once

#include "gen/text/source.h"

// From the start of a number, passes up to `room` cells of the clean form, and returns how many.
// It takes a cell only if `separator` and a digit follow it in the buffer, so it stops at the start
// of a number again. All that is unusual, wrong or last in its row is left to the general reader.
// Any of the `room` cells may be overwritten.
size_t fast_cells(struct source *source, uint8_t separator, uint32_t max_value, uint8_t *cells,
                  size_t room);
