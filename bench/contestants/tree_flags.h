// A source file of a git revision must be compiled with that revision's headers, though the user's
// flags name those of the working tree.
#pragma once

#include "bench/base/buffer.h"

// Appends the shell text `flags`, with each path within the folder `root` moved to the same place
// in `tree`. The folders of $CPATH and its like are moved too. What `tree` lacks, such as a header
// that git ignores, is still found where it was.
bool tree_flags_write(const char *flags, const char *root, const char *tree, struct buffer *line,
                      struct failure *failure);
