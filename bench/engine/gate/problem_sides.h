// Sides that are two versions of a user's problem file.
#pragma once

#include "bench/engine/gate/sides.h"

// Both sides run on the head's cases, which a reader must know if the base would make others.
bool note_other_generator(const struct sides *sides, struct comparison *comparison,
                          struct failure *failure);
