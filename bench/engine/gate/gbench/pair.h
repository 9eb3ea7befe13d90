// One pair of Google Benchmark processes, which cannot be told to take turns.
#pragma once

#include "bench/engine/gate/gbench/chunk.h"

// The longest that a benchmark is timed for, unless it asks for more.
static const double CLOSE_SECONDS = 0.03;
// A large suite has a pair on each CPU, but not so many that they would fight over memory.
enum { MOST_PAIRS_AT_ONCE = PROCESSES_AT_ONCE / 2 };

enum placement {
    TOGETHER, // both sides at once on one CPU: the kernel alternates them, and CPU time counts
    ONE_CPU,  // one after the other, in real time, for a benchmark that waits or times itself
    ANY_CPU,  // the same, for one with threads
};

// Adds a pair to the evidence of the chunk's rows.
bool pair_measure(struct scheduler *scheduler, const struct chunk *chunk, enum placement placement,
                  struct failure *failure);
// The same for chunks whose sides run together, each on a CPU of its own.
bool pair_measure_at_once(struct scheduler *scheduler, const struct chunk *chunks, size_t count,
                          struct failure *failure);
