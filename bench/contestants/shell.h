// A side of a gate that is some shell commands, each a variant. They take no batch, and a pass is
// one run.
#pragma once

#include "bench/contestants/invocation.h"

// For CONTESTANT_SHELL. `catalog` is filled and borrowed. `answers` gives a digest of standard
// output as the attempt's hash; the other functions discard the output.
bool shell_create(const struct contestant_spec *spec, struct catalog *catalog,
                  struct contestant **contestant, struct failure *failure);
