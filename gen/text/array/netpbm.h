// Netpbm's bitmaps and greymaps, plain and raw: P1, P2, P4 and P5.
#pragma once

#include "gen/text/array/layout.h"
#include "gen/text/source.h"

// Whether an image of any Netpbm kind starts at the reader's place.
bool netpbm_starts(struct source *source);
bool netpbm_read_header(struct source *source, struct array_layout *layout);
// Passes blanks and comments, and tells whether anything follows them.
bool netpbm_skip_space(struct source *source);
// The next number of a header or a plain image. At the end of the input it returns false and leaves
// the error to the caller.
bool netpbm_number(struct source *source, bool one_digit, uint32_t *value);
