// A contestant that is a program, started through sh once for each case. It reads the judge's form
// and prints the answer. If what it prints is not one whole number, the attempt is ROW_WRONG, with
// the text in its detail. A pass takes the sum of its processes' times, and the largest's memory.
#pragma once

#include "bench/contestants/contestant.h"

bool command_contestant(const char *command, struct contestant **contestant,
                        struct failure *failure);
// `bench solve` for the problem of each batch, started and timed in the same way.
bool solve_contestant(struct contestant **contestant, struct failure *failure);
