// The sides of a gate on another project: its commands or its Google Benchmark program.
#pragma once

#include "bench/engine/gate/sides.h"

// Builds both sides, if the request has a build command, and adds their contestants to the set.
bool project_sides_prepare(const struct gate_request *request, struct sides *sides,
                           struct failure *failure);
