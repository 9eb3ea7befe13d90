#pragma once

#include "gen/text/grid.h"

// Makes room for the cell at `index` of the row that starts at `used`, and refuses one past the
// row's end.
bool row_make_room(struct text_reader *reader, size_t index);
// Adds the row at the reader's place to the band.
bool row_read(struct text_reader *reader);
