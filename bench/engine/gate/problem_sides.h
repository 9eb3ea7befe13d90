// Sides that are two versions of a user's problem file.
#pragma once

#include "bench/engine/gate/sides.h"

// Sets a side's path to the problem's file: as it stands for a NULL `revision`, or else in a tree
// of that revision, so that the headers beside it are of the same age.
bool find_problem_side(const struct gate_request *request, enum side side, const char *revision,
                       struct sides *sides, struct failure *failure);

// Once both sides are loaded, refuses them unless they are the same problem or both plugins.
bool check_problem_sides(const struct gate_request *request, const struct sides *sides,
                         struct failure *failure);

// Both sides run on the head's cases, which a reader must know if the base would make others.
bool note_other_generator(const struct sides *sides, struct comparison *comparison,
                          struct failure *failure);
