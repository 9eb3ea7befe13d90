// Rows of a Google Benchmark gate that share their processes, so that a large suite does not pay
// for starting once for each.
#pragma once

#include "bench/contestants/gbench.h"
#include "bench/engine/gate/scheduler.h"
#include "bench/os/process.h"

struct chunk {
    struct gate_row *rows[GBENCH_AT_ONCE];
    size_t count;
    double min_time, warm_up;
    int repetitions;
    bool is_cold;
    double seconds; // that a process is expected to take
};

struct chunk chunk_of_one(const struct chunk *chunk, size_t index);

// One side's process for a chunk.
struct chunk_side {
    const struct chunk *chunk;
    enum side side;
    struct attempt *attempts; // to fill, one for each row
};

// A process that the end of the budget stops has no result, and is not to blame.
bool chunk_run(const struct scheduler *scheduler, const struct chunk *chunk, enum side side,
               struct attempt *attempts, struct failure *failure);
// The same for up to PROCESSES_AT_ONCE. If they are several, each two share a CPU of their own.
bool chunk_run_at_once(const struct scheduler *scheduler, const struct chunk_side *runs,
                       size_t count, struct failure *failure);

// The index of the first attempt that crashed or ran out of time, or `count`.
size_t chunk_find_failure(const struct attempt *attempts, size_t count);
// A crash or a hang of a `shared` process stands even if no benchmark repeats it alone, which took
// `seconds` in all. But benchmarks may pass a limit together that each keeps alone.
void chunk_keep_failure(const struct scheduler *scheduler, const struct attempt *shared,
                        struct attempt *alone, size_t count, double seconds);
