#pragma once

#include "gen/text/source.h"

// From the start of a number, passes up to `room` cells of the clean form, and returns how many.
// It takes a cell only if `separator` and a digit follow it in the buffer, so it stops at the start
// of a number again. All that is unusual, wrong or last in its row is left to the general reader.
// Any of the `room` cells may be overwritten.
size_t fast_cells(struct source *source, uint8_t separator, uint32_t max_value, uint8_t *cells,
                  size_t room);

// From the end of a line, these pass the next one up to its end, if it lies in the buffer and has
// exactly `count` numbers of the clean form. Otherwise they pass nothing and return false.

// A header or a triple.
bool fast_line(struct source *source, uint32_t max_value, uint32_t *values, size_t count);
// At least two cells. A `separator` of 0 is not yet known, and is set.
bool fast_row(struct source *source, uint8_t *separator, uint32_t max_value, uint8_t *cells,
              size_t count);
