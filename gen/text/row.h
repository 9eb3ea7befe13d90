#pragma once

#include "gen/text/grid.h"

#define ROW_NEEDS_SEPARATORS                                                                       \
    "numbers with blanks or commas between them: heights need separators, even of one digit"

// Makes room for the cell at `index` of the row that starts at `used`, and refuses one past the
// row's end.
bool row_make_room(struct text_reader *reader, size_t index);
// Adds the row at the reader's place to the band.
bool row_read(struct text_reader *reader);
// The fast path for the row on the next line, under a header. If it returns false, nothing changed.
bool row_read_clean(struct text_reader *reader);
// Takes the `count` cells that were stored after the band as its next row.
bool row_finish(struct text_reader *reader, size_t count);
