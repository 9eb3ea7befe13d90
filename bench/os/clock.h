#pragma once

#include "bench/base/units.h"

#include <stdint.h>

// Monotonic, from an arbitrary start.
uint64_t clock_ns(void);
double clock_seconds(void);

// The time of day in UTC, as "2026-01-31T23:59:59Z".
struct short_text clock_timestamp(void);
