// NumPy's .npy files, versions 1 to 3.
#pragma once

#include "gen/text/array/layout.h"
#include "gen/text/source.h"

// Whether one starts at the reader's place.
bool npy_starts(struct source *source);
bool npy_read_header(struct source *source, struct array_layout *layout);
