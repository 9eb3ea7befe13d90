#pragma once

#include "bench/base/failure.h"

#include <stddef.h>

// The candidate that `typed` most likely misspells, or NULL if none is near.
const char *suggest_nearest(const char *typed, const char *const *candidates, size_t count);

// OUTCOME_BAD_INPUT: "--shape: unknown shape 'maez'; did you mean 'maze'?", or with the list of
// candidates if none is near. `option` may be NULL.
bool fail_unknown_name(struct failure *failure, const char *option, const char *kind,
                       const char *typed, const char *const *candidates, size_t count);
