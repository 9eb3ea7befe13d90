// What a gate has to say beside its rows.
#pragma once

#include "bench/engine/gate/sides.h"

// Warns of sides that were built differently, or that cannot differ at all.
bool note_sides(const struct sides *sides, struct comparison *comparison, struct failure *failure);

// Once they are measured: the rows that only the base fails, and the change over all rows.
// `others_share` is how much of the machine other programs took meanwhile.
void note_rows(const struct sides *sides, const struct gate_row *rows, size_t count,
               double others_share, struct comparison *comparison);
