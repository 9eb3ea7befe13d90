#pragma once

#include "bench/render/phrase.h"

// A bar of block characters, `share` (0 to 1) of `columns` long, to the nearest eighth of a column.
// Any share above 0 shows.
struct phrase bar_of(double share, size_t columns);
