// A contestant that is a program, started once for each case. It reads the judge's form
// and prints the answer. If what it prints is not one whole number, the attempt is ROW_WRONG, with
// the text in its detail. A task judges its programs' texts itself. A pass takes the sum of its
// processes' times, and the largest's memory.
#pragma once

#include "bench/contestants/contestant.h"

// For CONTESTANT_COMMAND and CONTESTANT_SOLVE. `catalog` is filled and borrowed. A command that the
// shell cannot start is OUTCOME_BAD_INPUT, here or when it is first run.
bool command_create(const struct contestant_spec *spec, struct catalog *catalog,
                    struct contestant **contestant, struct failure *failure);
