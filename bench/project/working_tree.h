// The working tree as it stands: the files that git tracks, with their uncommitted edits, and new
// files that it does not ignore. The same holds inside submodules.
#pragma once

#include "bench/base/observer.h"
#include "bench/project/repository.h"

#include <stdint.h>

// Digests the names, modes and contents. Unless `folder` is NULL, it also copies the same bytes
// there, as checkout_commit would write a commit.
bool working_tree_read(const struct repository *source, const char *folder,
                       const struct observer *observer, uint64_t *digest, struct failure *failure);
