// From the gate's options to its request.
#pragma once

#include "bench/cli/options/options.h"

// Refuses options that do not go together.
bool gate_options_check(const struct options *options, struct failure *failure);
struct gate_request gate_request_from(const struct options *options,
                                      const struct observer *observer);
