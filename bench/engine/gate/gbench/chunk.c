#include "bench/engine/gate/gbench/chunk.h"

#include <stdio.h>

struct chunk chunk_of_one(const struct chunk *chunk, size_t index) {
    struct chunk one = *chunk;
    one.rows[0] = chunk->rows[index];
    one.count = 1;
    return one;
}

bool chunk_start(const struct chunk *chunk, enum side side, struct gbench_process *started,
                 struct failure *failure) {
    struct gbench_run run = {.count = chunk->count,
                             .min_time = chunk->min_time / chunk->repetitions,
                             .warm_up = fmax(chunk->warm_up, chunk->min_time / 8),
                             .repetitions = chunk->repetitions,
                             .is_cold = chunk->is_cold};
    for (size_t i = 0; i < chunk->count; i++) {
        run.benchmarks[i] = chunk->rows[i]->sides[side].variant;
        run.warm_up = fmax(run.warm_up, chunk->rows[i]->warm_up_seconds);
    }
    return gbench_start(chunk->rows[0]->sides[side].contestant, &run, started, failure);
}

bool chunk_finish(const struct scheduler *scheduler, struct gbench_process *started,
                  struct limits limits, double sharers, struct attempt *attempts,
                  struct failure *failure) {
    double left = fmax(scheduler_deadline(scheduler) - scheduler->now(), 0) + 0.1;
    limits.seconds = sharers * gbench_time_limit(&started->run, limits.seconds);
    bool is_cut = left < limits.seconds;
    limits.seconds = fmin(limits.seconds, left);
    bool ok = gbench_finish(started, &limits, attempts, failure);
    for (size_t i = 0; ok && i < started->run.count; i++) {
        attempts[i].unknown_entry |= is_cut && attempts[i].status == ROW_TIMEOUT;
    }
    return ok;
}

bool chunk_run(const struct scheduler *scheduler, const struct chunk *chunk, enum side side,
               struct attempt *attempts, struct failure *failure) {
    struct gbench_process process = {0};
    bool ok =
        chunk_start(chunk, side, &process, failure) &&
        chunk_finish(scheduler, &process, chunk->rows[0]->sides[side].limits, 1, attempts, failure);
    gbench_stop(&process);
    return ok;
}

size_t chunk_find_failure(const struct attempt *attempts, size_t count) {
    size_t index = 0;
    while (index < count && attempts[index].status != ROW_CRASHED &&
           attempts[index].status != ROW_TIMEOUT) {
        index++;
    }
    return index;
}

void chunk_keep_failure(const struct scheduler *scheduler, const struct attempt *shared,
                        struct attempt *alone, size_t count, double seconds) {
    enum { FAR_LESS = 4 };
    size_t index = chunk_find_failure(shared, count);
    if (index == count || shared[index].out_of_memory ||
        (shared[index].status == ROW_TIMEOUT &&
         (scheduler_is_late(scheduler) || FAR_LESS * seconds * 1e9 >= shared[index].wall_ns))) {
        return;
    }
    size_t repeated = chunk_find_failure(alone, count);
    if (repeated == count || alone[repeated].unknown_entry) {
        alone[index] = shared[index];
        alone[index].unknown_entry = false;
        snprintf(alone[index].detail, sizeof alone[index].detail,
                 "%.440s (in a process shared with other benchmarks, and not again alone)",
                 shared[index].detail);
    }
}
