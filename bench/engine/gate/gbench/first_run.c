#include "bench/engine/gate/gbench/first_run.h"

#include "bench/engine/gate/gbench/chunk.h"

#include <string.h>

// A benchmark that seems slow may only be warming up.
static const double FIRST_SECONDS = 0.002, LONGEST_WARM_UP_SECONDS = 1, WARM_UP_CALLS = 8;

// The library reports the first call alone if that outlasts the least time. So a benchmark that
// seems that slow is tried again after a longer warm-up, which it keeps if that makes it faster.
// Otherwise it is tried in a longer loop, since each loop's first iteration may be the slow one.
static bool find_warm_up(const struct scheduler *scheduler, struct chunk one, enum side side,
                         struct attempt *attempt, struct failure *failure) {
    struct gate_row *row = one.rows[0];
    if (attempt->status != ROW_OK || attempt->wall_ns < one.min_time * 1e9 / 2 ||
        gbench_times_itself(row->sides[side].variant->name) || scheduler_is_late(scheduler)) {
        return true;
    }
    struct attempt warm;
    one.is_cold = false;
    one.warm_up = fmin(WARM_UP_CALLS * attempt->wall_ns / 1e9, LONGEST_WARM_UP_SECONDS);
    if (!chunk_run(scheduler, &one, side, &warm, failure)) {
        return false;
    }
    if (warm.status == ROW_OK && warm.wall_ns < attempt->wall_ns / 2) {
        row->warm_up_seconds = fmax(row->warm_up_seconds, one.warm_up);
        *attempt = warm;
    }
    one.warm_up = 0;
    one.min_time = 1.5 * attempt->wall_ns / 1e9;
    if (one.min_time < FIRST_SECONDS || one.min_time > LONGEST_WARM_UP_SECONDS ||
        scheduler_is_late(scheduler)) {
        return true;
    }
    bool ok = chunk_run(scheduler, &one, side, &warm, failure);
    if (ok && warm.status == ROW_OK && warm.wall_ns < attempt->wall_ns / 4) {
        row->least_seconds = fmax(row->least_seconds, WARM_UP_CALLS * attempt->wall_ns / 1e9);
    }
    return ok;
}

// `*base_failed` says whether the base's shared process did, which excuses the head's.
static bool verify_side(const struct scheduler *scheduler, const struct chunk *all, enum side side,
                        bool *base_failed, struct failure *failure) {
    struct chunk chunk = *all;
    chunk.count = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (gate_row_has(all->rows[i], side)) {
            chunk.rows[chunk.count++] = all->rows[i];
        }
    }
    struct attempt shared[GBENCH_AT_ONCE] = {0}, attempts[GBENCH_AT_ONCE];
    double started = scheduler->now(), seconds[GBENCH_AT_ONCE];
    bool ok = chunk.count == 0 || chunk_run(scheduler, &chunk, side, shared, failure);
    double ended = scheduler->now();
    memcpy(attempts, shared, sizeof attempts);
    for (size_t i = 0; ok && i < chunk.count; i++) {
        struct chunk one = chunk_of_one(&chunk, i);
        seconds[i] = (ended - started) / (double)chunk.count;
        // Threads are seen for the whole process, so which benchmark has them shows only alone.
        bool is_unclear = shared[i].unknown_entry ||
                          (shared[i].used_threads && !gate_row_uses_threads(chunk.rows[i]));
        if (chunk.count > 1 && is_unclear && !scheduler_is_late(scheduler)) {
            double before = scheduler->now();
            ok = chunk_run(scheduler, &one, side, &attempts[i], failure);
            seconds[i] = scheduler->now() - before;
        }
    }
    if (side == SIDE_BASE) {
        size_t index = chunk_find_failure(shared, chunk.count);
        *base_failed = index < chunk.count && shared[index].unknown_entry;
    } else if (!*base_failed) {
        chunk_keep_failure(scheduler, shared, attempts, chunk.count, scheduler->now() - ended);
    }
    for (size_t i = 0; ok && i < chunk.count; i++) {
        struct gate_row *row = chunk.rows[i];
        struct attempt *attempt = &attempts[i];
        ok = find_warm_up(scheduler, chunk_of_one(&chunk, i), side, attempt, failure);
        if (!ok || (attempt->unknown_entry && scheduler_is_late(scheduler))) {
            row->is_verified = false;
        } else if (row_accept(&row->sides[side], attempt)) {
            row->sleeps |= attempt->slept;
            row->runs_apart |= attempt->slept || !(attempt->cpu_ns > 0) ||
                               gbench_times_itself(row->sides[side].variant->name);
            row->seconds = fmax(row->seconds, seconds[i] + row->warm_up_seconds);
        }
    }
    return ok;
}

bool first_run_verify(struct scheduler *scheduler, struct gate_row **rows, size_t count,
                      struct failure *failure) {
    bool ok = true;
    for (size_t next = 0; ok && next < count && scheduler_admits(scheduler, rows[next]);) {
        struct chunk chunk = {.min_time = FIRST_SECONDS, .repetitions = 1, .is_cold = true};
        while (next < count && chunk.count < GBENCH_AT_ONCE) {
            rows[next]->is_verified = true;
            chunk.rows[chunk.count++] = rows[next++];
        }
        bool base_failed = false;
        ok = verify_side(scheduler, &chunk, SIDE_BASE, &base_failed, failure) &&
             verify_side(scheduler, &chunk, SIDE_HEAD, &base_failed, failure);
        for (size_t i = 0; ok && i < chunk.count; i++) {
            struct gate_row *row = chunk.rows[i];
            if (row->is_verified || !row_is_running(&row->sides[SIDE_HEAD])) {
                gate_row_settle(row);
            }
        }
    }
    return ok;
}
