// The bench of a git revision of the checkout that holds the current folder.
#pragma once

#include "bench/project/build.h"

// Appends the commit's full name. A branch that only the remote has will do. A name that is not
// known is OUTCOME_BAD_INPUT, or in a shallow clone OUTCOME_CANNOT, with the fetch that cures it.
bool revision_resolve(const char *option, const char *revision, struct buffer *commit,
                      struct failure *failure);

// Builds the commit with this executable's compilers, flags and libraries, as build_open does, and
// appends the path of its bench.
bool revision_open(const char *commit, const struct observer *observer, struct build *build,
                   struct buffer *executable, struct failure *failure);
