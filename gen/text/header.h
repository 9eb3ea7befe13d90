#pragma once

#include "gen/text/grid.h"

// Starts a grid: reads its header, or the first row of a grid that turns out to have none.
bool header_read(struct text_reader *reader);
