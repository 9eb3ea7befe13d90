// Stores one option's value in the options.
#pragma once

#include "bench/cli/options/options.h"
#include "bench/cli/options/table.h"

// `value` is cut apart in place, and the options keep pointers into it.
bool option_store(const struct option_spec *option, char *value, struct options *options,
                  struct failure *failure);
// Whether giving it again adds to it.
bool option_repeats(const struct option_spec *option);
