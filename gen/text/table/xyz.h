// A grid as a list with a line "X Y Z" for each cell, row after row. The coordinate that changes
// first runs along a row.
#pragma once

#include "gen/text/grid.h"

// Adds a row to the band. False after the last one, or on an error.
bool xyz_read_row(struct text_reader *reader);
