#pragma once

#include "bench/project/build.h"

// Digests all that can shape a build besides its sources. When in doubt something is included: a
// needless build costs time, but a stale one gives a wrong verdict.
bool build_key(const struct repository *repository, const struct build_recipe *recipe,
               uint64_t *key, struct failure *failure);
