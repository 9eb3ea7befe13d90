// What keeps every command from destroying a user's file.
#pragma once

#include "bench/cli/options/options.h"

// Fails if two outputs are one file, or if one is an input: a file that an operand or an option
// names, or bench itself. With `merges`, an output that keeps every row may replace an operand.
bool paths_check(const struct options *options, bool merges, struct failure *failure);
// Fails if any output would replace `input`.
bool paths_spare(const struct options *options, const char *input, struct failure *failure);
