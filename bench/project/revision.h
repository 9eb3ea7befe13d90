// The bench of a git revision of the checkout that holds the current folder.
#pragma once

#include "bench/base/buffer.h"
#include "bench/base/observer.h"

// Appends the commit's full name. A branch that only the remote has will do. A name that is not
// known is OUTCOME_BAD_INPUT, or in a shallow clone OUTCOME_CANNOT, with the fetch that cures it.
bool revision_resolve(const char *option, const char *revision, struct buffer *commit,
                      struct failure *failure);

// Appends the path of the commit's bench, built with this executable's compilers and flags. It is
// kept in the user's cache. The working tree, the index and the repository are only read.
bool revision_build(const char *commit, const struct observer *observer, struct buffer *executable,
                    struct failure *failure);
