// Runs each benchmark once on each side, to see whether it works and how it is to be paired.
#pragma once

#include "bench/engine/gate/scheduler.h"

bool first_run_verify(struct scheduler *scheduler, struct gate_row **rows, size_t count,
                      struct failure *failure);
