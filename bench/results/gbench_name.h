// The names and versions of Google Benchmark.
#pragma once

#include "bench/base/buffer.h"

// Appends `name` without the parts that only say how long it was measured: /min_time:,
// /min_warmup_time:, /iterations:, /repeats: and /real_time. A repeated name's "#2" stays.
void gbench_name_strip_settings(const char *name, struct buffer *out);

// The extra column in which a threaded row keeps the version of Google Benchmark that measured it,
// and its value for a file that states none.
#define GBENCH_VERSION_COLUMN "library_version"
#define GBENCH_UNSTATED_VERSION "before 1.8.4"

// What `real_time` means on several threads: before 1.9.0 it is divided by their number.
enum threaded_time { THREADED_UNKNOWN, THREADED_DIVIDED, THREADED_WHOLE };

enum threaded_time gbench_threaded_time(const char *version);
