#include "bench/engine/gate/gbench/chunk.h"

#include "bench/os/machine.h"

#include <stdio.h>

struct chunk chunk_of_one(const struct chunk *chunk, size_t index) {
    struct chunk one = *chunk;
    one.rows[0] = chunk->rows[index];
    one.count = 1;
    return one;
}

static bool start(const struct chunk *chunk, enum side side, struct gbench_process *started,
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

static bool start_all(const struct chunk_side *runs, size_t count, struct gbench_process *started,
                      struct failure *failure) {
    if (count == 1) {
        return start(runs->chunk, runs->side, started, failure);
    }
    bool ok = true;
    machine_confine();
    for (size_t i = 0; ok && i < count; i++) {
        if (i > 0 && i % 2 == 0) {
            machine_confine_to_next();
        }
        ok = start(runs[i].chunk, runs[i].side, &started[i], failure);
    }
    machine_release();
    return ok;
}

bool chunk_run_at_once(const struct scheduler *scheduler, const struct chunk_side *runs,
                       size_t count, struct failure *failure) {
    struct gbench_process started[PROCESSES_AT_ONCE] = {0};
    struct process *processes[PROCESSES_AT_ONCE];
    struct process_limits limits[PROCESSES_AT_ONCE];
    bool ok = start_all(runs, count, started, failure);
    double left = fmax(scheduler_deadline(scheduler) - scheduler->now(), 0) + 0.1;
    for (size_t i = 0; i < count; i++) {
        struct limits own = runs[i].chunk->rows[0]->sides[runs[i].side].limits;
        double seconds = (count > 1 ? 2 : 1) * gbench_time_limit(&started[i].run, own.seconds);
        processes[i] = started[i].process;
        limits[i] = (struct process_limits){fmin(seconds, left), own.memory_bytes};
    }
    ok = ok && process_finish_all(processes, limits, count, failure);
    for (size_t i = 0; i < count; i++) {
        struct attempt *attempts = runs[i].attempts;
        ok = ok && gbench_read(&started[i], attempts, failure);
        for (size_t row = 0; ok && row < runs[i].chunk->count; row++) {
            attempts[row].unknown_entry |=
                limits[i].seconds >= left && attempts[row].status == ROW_TIMEOUT;
        }
        gbench_stop(&started[i]);
    }
    return ok;
}

bool chunk_run(const struct scheduler *scheduler, const struct chunk *chunk, enum side side,
               struct attempt *attempts, struct failure *failure) {
    return chunk_run_at_once(scheduler, &(struct chunk_side){chunk, side, attempts}, 1, failure);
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
