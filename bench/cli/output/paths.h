// The one rule that keeps every command from destroying a user's file.
#pragma once

#include "bench/cli/options/options.h"

// Whether two paths are one file, however they are spelt and whether or not it exists yet. "-" is
// standard output. /dev/null is never the same as anything, since nothing is lost there.
bool paths_collide(const char *first, const char *second);

// Fails if two outputs are one file, or if one is an input: a file that an operand or an option
// names, also as a word of a command or within a folder of cases, or bench itself. With `merges`,
// an output that keeps every row may replace an operand.
bool paths_check(const struct options *options, bool merges, struct failure *failure);
// Fails if any output would replace `input`.
bool paths_spare(const struct options *options, const char *input, struct failure *failure);
