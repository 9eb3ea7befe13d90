// The names that Google Benchmark gives its benchmarks.
#pragma once

#include "bench/base/buffer.h"

// Appends `name` without the parts that only say how long it was measured: /min_time:,
// /min_warmup_time:, /iterations: and /repeats:. A namesake's "#2" stays.
void gbench_name_strip_settings(const char *name, struct buffer *out);
