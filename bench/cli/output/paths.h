// Whether two paths are one file, however they are spelt and whether or not it exists yet.
#pragma once

#include <stdbool.h>

// "-" is standard output. /dev/null is never the same as anything, since nothing is lost there.
bool paths_collide(const char *first, const char *second);
