#pragma once

#include <stdint.h>

// Monotonic, from an arbitrary start.
uint64_t clock_ns(void);
double clock_seconds(void);
