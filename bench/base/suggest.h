#pragma once

#include <stddef.h>

// The candidate that `typed` most likely misspells, or NULL if none is near.
const char *suggest_nearest(const char *typed, const char *const *candidates, size_t count);
