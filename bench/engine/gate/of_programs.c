// Pairs of Google Benchmark processes, which cannot be told to take turns. Each process runs a few
// benchmarks, so that a large suite does not pay for starting once for each.
#include "bench/contestants/gbench.h"
#include "bench/engine/gate/scheduler.h"
#include "bench/os/machine.h"
#include "bench/stats/paired.h"

#include <stdio.h>
#include <string.h>

// The longer a process runs, the further apart in time the sides get. The second bound is on the
// least times of sides that run together, which gain only while they are in the same benchmark.
static const double PROCESS_SECONDS = 0.4, TOGETHER_SECONDS = 0.018;
// A benchmark is first timed for its share of a round, between these two, and for longer once it
// leans slower or stays undecided.
static const double ROUND_SECONDS = 0.6, LEAST_SECONDS = 0.002, SCREENING_SECONDS = 0.01;
static const double CLOSE_SECONDS = 0.03;
enum { SCREENING_PAIRS = 40 };
// A first pass says how a benchmark behaves, and one that seems slow may only be warming up.
static const double FIRST_SECONDS = 0.002, LONGEST_WARM_UP_SECONDS = 1, WARM_UP_CALLS = 8;

enum placement {
    TOGETHER, // both sides at once on one CPU: the kernel alternates them, and CPU time counts
    ONE_CPU,  // one after the other, in real time, for a benchmark that waits or times itself
    ANY_CPU,  // the same, for one with threads
};

// Rows that share their processes.
struct chunk {
    struct gate_row *rows[GBENCH_AT_ONCE];
    size_t count;
    double min_time, warm_up;
    int repetitions;
    bool is_cold;
};

static struct chunk alone(const struct chunk *chunk, size_t index) {
    struct chunk one = *chunk;
    one.rows[0] = chunk->rows[index];
    one.count = 1;
    return one;
}

static bool start_side(const struct chunk *chunk, enum side side, struct failure *failure) {
    struct gbench_run run = {.count = chunk->count,
                             .min_time = chunk->min_time / chunk->repetitions,
                             .warm_up = fmax(chunk->warm_up, chunk->min_time / 8),
                             .repetitions = chunk->repetitions,
                             .is_cold = chunk->is_cold};
    for (size_t i = 0; i < chunk->count; i++) {
        run.benchmarks[i] = chunk->rows[i]->sides[side].variant;
        run.warm_up = fmax(run.warm_up, chunk->rows[i]->warm_up_seconds);
    }
    return gbench_start(chunk->rows[0]->sides[side].contestant, &run, failure);
}

// A process that the end of the budget stops has no result, and is not to blame.
static bool finish_side(const struct scheduler *scheduler, const struct chunk *chunk,
                        enum side side, double sharers, struct attempt *attempts,
                        struct failure *failure) {
    const struct row_state *first = &chunk->rows[0]->sides[side];
    struct limits limits = first->limits;
    double left = fmax(scheduler_deadline(scheduler) - scheduler->now(), 0) + 0.1;
    limits.seconds = sharers * gbench_time_limit(first->contestant, limits.seconds);
    bool is_cut = left < limits.seconds;
    limits.seconds = fmin(limits.seconds, left);
    bool ok = gbench_finish(first->contestant, &limits, attempts, failure);
    for (size_t i = 0; ok && i < chunk->count; i++) {
        attempts[i].unknown_entry |= is_cut && attempts[i].status == ROW_TIMEOUT;
    }
    return ok;
}

static bool run_side(const struct scheduler *scheduler, const struct chunk *chunk, enum side side,
                     struct attempt *attempts, struct failure *failure) {
    return start_side(chunk, side, failure) &&
           finish_side(scheduler, chunk, side, 1, attempts, failure);
}

static bool is_late(const struct scheduler *scheduler) {
    return scheduler->now() >= scheduler_deadline(scheduler);
}

// The library reports the first call alone if that outlasts the least time. So a benchmark that
// seems that slow is tried again after a longer warm-up, which it keeps if that makes it faster.
// Otherwise it is tried in a longer loop, since each loop's first iteration may be the slow one.
static bool find_warm_up(const struct scheduler *scheduler, struct chunk one, enum side side,
                         struct attempt *attempt, struct failure *failure) {
    struct gate_row *row = one.rows[0];
    if (attempt->status != ROW_OK || attempt->wall_ns < one.min_time * 1e9 / 2 ||
        gbench_times_itself(row->sides[side].variant->name) || is_late(scheduler)) {
        return true;
    }
    struct attempt warm;
    one.is_cold = false;
    one.warm_up = fmin(WARM_UP_CALLS * attempt->wall_ns / 1e9, LONGEST_WARM_UP_SECONDS);
    if (!run_side(scheduler, &one, side, &warm, failure)) {
        return false;
    }
    if (warm.status == ROW_OK && warm.wall_ns < attempt->wall_ns / 2) {
        row->warm_up_seconds = fmax(row->warm_up_seconds, one.warm_up);
        *attempt = warm;
    }
    one.warm_up = 0;
    one.min_time = 1.5 * attempt->wall_ns / 1e9;
    if (one.min_time < FIRST_SECONDS || one.min_time > LONGEST_WARM_UP_SECONDS ||
        is_late(scheduler)) {
        return true;
    }
    bool ok = run_side(scheduler, &one, side, &warm, failure);
    if (ok && warm.status == ROW_OK && warm.wall_ns < attempt->wall_ns / 4) {
        row->least_seconds = fmax(row->least_seconds, WARM_UP_CALLS * attempt->wall_ns / 1e9);
    }
    return ok;
}

// The index of the first attempt that crashed or ran out of time, or `count`.
static size_t find_failure(const struct attempt *attempts, size_t count) {
    size_t index = 0;
    while (index < count && attempts[index].status != ROW_CRASHED &&
           attempts[index].status != ROW_TIMEOUT) {
        index++;
    }
    return index;
}

// A crash or a hang of a `shared` process stands even if no benchmark repeats it alone, which took
// `seconds` in all. But benchmarks may pass a limit together that each keeps alone.
static void keep_failure(const struct scheduler *scheduler, const struct attempt *shared,
                         struct attempt *alone, size_t count, double seconds) {
    enum { FAR_LESS = 4 };
    size_t index = find_failure(shared, count);
    if (index == count || shared[index].out_of_memory ||
        (shared[index].status == ROW_TIMEOUT &&
         (is_late(scheduler) || FAR_LESS * seconds * 1e9 >= shared[index].wall_ns))) {
        return;
    }
    size_t repeated = find_failure(alone, count);
    if (repeated == count || alone[repeated].unknown_entry) {
        alone[index] = shared[index];
        alone[index].unknown_entry = false;
        snprintf(alone[index].detail, sizeof alone[index].detail,
                 "%.440s (in a process shared with other benchmarks, and not again alone)",
                 shared[index].detail);
    }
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
    bool ok = chunk.count == 0 || run_side(scheduler, &chunk, side, shared, failure);
    double ended = scheduler->now();
    memcpy(attempts, shared, sizeof attempts);
    for (size_t i = 0; ok && i < chunk.count; i++) {
        struct chunk one = alone(&chunk, i);
        seconds[i] = (ended - started) / (double)chunk.count;
        // Threads are seen for the whole process, so which benchmark has them shows only alone.
        bool is_unclear = shared[i].unknown_entry ||
                          (shared[i].used_threads && !gate_row_uses_threads(chunk.rows[i]));
        if (chunk.count > 1 && is_unclear && !is_late(scheduler)) {
            double before = scheduler->now();
            ok = run_side(scheduler, &one, side, &attempts[i], failure);
            seconds[i] = scheduler->now() - before;
        }
    }
    if (side == SIDE_BASE) {
        size_t index = find_failure(shared, chunk.count);
        *base_failed = index < chunk.count && shared[index].unknown_entry;
    } else if (!*base_failed) {
        keep_failure(scheduler, shared, attempts, chunk.count, scheduler->now() - ended);
    }
    for (size_t i = 0; ok && i < chunk.count; i++) {
        struct gate_row *row = chunk.rows[i];
        struct attempt *attempt = &attempts[i];
        ok = find_warm_up(scheduler, alone(&chunk, i), side, attempt, failure);
        if (!ok || (attempt->unknown_entry && is_late(scheduler))) {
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

static bool verify_rows(struct scheduler *scheduler, struct gate_row **rows, size_t count,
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

// The processes of one pair, in the order in which they were started.
struct pair {
    enum side sides[3];
    struct attempt attempts[3][GBENCH_AT_ONCE];
    size_t count;
};

static bool run_pair(const struct scheduler *scheduler, const struct chunk *chunk,
                     enum placement placement, enum side first, struct pair *pair,
                     struct failure *failure) {
    pair->sides[0] = pair->sides[2] = first;
    pair->sides[1] = pair->sides[0] == SIDE_BASE ? SIDE_HEAD : SIDE_BASE;
    pair->count = placement == TOGETHER ? 2 : 3;
    if (placement != ANY_CPU) {
        machine_confine();
    }
    bool ok = true;
    for (size_t i = 0; ok && i < pair->count; i++) {
        ok = placement == TOGETHER
                 ? start_side(chunk, pair->sides[i], failure)
                 : run_side(scheduler, chunk, pair->sides[i], pair->attempts[i], failure);
    }
    machine_release();
    for (size_t i = 0; placement == TOGETHER && i < pair->count; i++) {
        ok = ok && finish_side(scheduler, chunk, pair->sides[i], 2, pair->attempts[i], failure);
        contestant_close(chunk->rows[0]->sides[pair->sides[i]].contestant);
    }
    return ok;
}

static bool has_result(const struct pair *pair, size_t index) {
    bool found = true;
    for (size_t i = 0; i < pair->count; i++) {
        found &= !pair->attempts[i][index].unknown_entry;
    }
    return found;
}

static bool record_pair(const struct scheduler *scheduler, const struct pair *pair, size_t index,
                        struct gate_row *row, struct failure *failure) {
    double costs[3], summary[SIDE_COUNT];
    for (size_t i = 0; i < pair->count; i++) {
        struct attempt attempt = pair->attempts[i][index];
        struct row_state *state = &row->sides[pair->sides[i]];
        row->wall_ns += attempt.wall_ns;
        row->wait_ns += attempt.wait_ns;
        attempt.used_threads = false; // that may have been another benchmark of the process
        const struct contestant *other = row->sides[SIDE_COUNT - 1 - pair->sides[i]].contestant;
        costs[i] = pair->count == 2 ? attempt.cpu_ns
                                    : attempt.wall_ns *
                                          gbench_time_factor(state->contestant, other, state->name);
        if (row_is_running(state) && row_accept(state, &attempt) && !(costs[i] > 0)) {
            row_retire(state, ROW_SKIPPED, "a pass was measured as costing nothing");
        }
    }
    gate_row_settle(row);
    if (row->change.row.status != ROW_OK) {
        return true;
    }
    size_t base = pair->sides[0] == SIDE_BASE ? 0 : 1;
    return turns_summarise(costs, pair->count, SIDE_COUNT, summary, failure) &&
           evidence_add(&row->evidence, summary[base], summary[1 - base],
                        scheduler_rule(scheduler, row), &row->change, failure);
}

// A row that got no result, as when another one crashed before it, is run again alone.
static bool complete_pair(const struct scheduler *scheduler, const struct chunk *chunk,
                          enum placement placement, struct pair *pair, struct failure *failure) {
    const struct pair shared = *pair;
    double started = scheduler->now();
    for (size_t i = 0; chunk->count > 1 && i < chunk->count && !is_late(scheduler); i++) {
        struct chunk one = alone(chunk, i);
        struct pair again;
        if (has_result(&shared, i)) {
            continue;
        }
        if (!run_pair(scheduler, &one, placement, shared.sides[0], &again, failure)) {
            return false;
        }
        for (size_t turn = 0; turn < pair->count; turn++) {
            pair->attempts[turn][i] = again.attempts[turn][0];
        }
    }
    double seconds = (scheduler->now() - started) / (double)pair->count;
    size_t base = shared.sides[0] == SIDE_BASE ? 0 : 1;
    bool base_failed = find_failure(shared.attempts[base], chunk->count) < chunk->count;
    for (size_t turn = 1 - base; !base_failed && turn < pair->count; turn += 2) {
        keep_failure(scheduler, shared.attempts[turn], pair->attempts[turn], chunk->count, seconds);
    }
    return true;
}

static bool is_spoilt(const struct attempt *attempt) {
    return attempt->status != ROW_OK && !attempt->unknown_entry;
}

// Sides that run together may want the same file, lock or port, and then the later one fails. Only
// a failure of the base's shows that, since the head's may be its own fault.
static bool find_collision(const struct scheduler *scheduler, struct chunk one,
                           const struct pair *pair, size_t index, bool *collides,
                           struct failure *failure) {
    enum { TRIES = 4 };
    size_t base = pair->sides[0] == SIDE_BASE ? 0 : 1;
    bool ok = true, is_possible = is_spoilt(&pair->attempts[1 - base][index]);
    *collides = is_spoilt(&pair->attempts[base][index]);
    for (int i = 0; ok && is_possible && !*collides && i < TRIES && !is_late(scheduler); i++) {
        struct pair again;
        ok = run_pair(scheduler, &one, TOGETHER, SIDE_HEAD, &again, failure);
        *collides = ok && is_spoilt(&again.attempts[1][0]);
    }
    return ok;
}

// CPU time would hide a sleep that is too rare for the first pass to have met. Once a process of
// the row's has slept, the row is watched alone and for longer. If the sleep is its own, it starts
// again in real time.
static bool find_rare_sleep(const struct scheduler *scheduler, struct chunk one,
                            const struct pair *pair, size_t index, struct failure *failure) {
    struct gate_row *row = one.rows[0];
    bool ok = true, was_watched = row->was_watched;
    one.min_time = fmax(one.min_time, CLOSE_SECONDS);
    for (size_t i = 0; ok && !was_watched && i < pair->count && !is_late(scheduler); i++) {
        struct attempt attempt = pair->attempts[i][index];
        row->was_watched |= attempt.slept;
        ok = !attempt.slept || run_side(scheduler, &one, pair->sides[i], &attempt, failure);
        row->sleeps |= ok && attempt.slept;
    }
    if (row->sleeps) {
        evidence_free(&row->evidence);
    }
    return ok;
}

static bool measure_chunk(struct scheduler *scheduler, const struct chunk *chunk,
                          enum placement placement, struct failure *failure) {
    struct pair pair;
    enum side first = scheduler_draw_side(scheduler);
    bool ok = run_pair(scheduler, chunk, placement, first, &pair, failure) &&
              complete_pair(scheduler, chunk, placement, &pair, failure);
    for (size_t i = 0; ok && i < chunk->count; i++) {
        bool collides = false;
        ok = placement != TOGETHER ||
             (find_collision(scheduler, alone(chunk, i), &pair, i, &collides, failure) &&
              find_rare_sleep(scheduler, alone(chunk, i), &pair, i, failure));
        bool moves = placement == TOGETHER && (collides || chunk->rows[i]->sleeps);
        chunk->rows[i]->runs_apart |= moves;
        if (ok && !moves && (has_result(&pair, i) || !is_late(scheduler))) {
            ok = record_pair(scheduler, &pair, i, chunk->rows[i], failure);
        }
    }
    return ok;
}

static enum placement placement_of(const struct gate_row *row) {
    return gate_row_uses_threads(row) ? ANY_CPU : row->runs_apart ? ONE_CPU : TOGETHER;
}

// Noise passes the threshold as often either way, and many short pairs outvote it sooner than a few
// long ones. A cost that is too rare for a short pair passes it one way only.
static bool leans_slower(const struct scheduler *scheduler, const struct gate_row *row,
                         double deviations) {
    double threshold = log1p(scheduler_rule(scheduler, row).threshold_percent / 100);
    double above = 0, below = 0;
    for (size_t i = 0; i < row->evidence.count; i++) {
        above += row->evidence.log_ratios[i] > threshold;
        below += row->evidence.log_ratios[i] < -threshold;
    }
    return above > below && above - below >= deviations * sqrt(above + below);
}

static double min_time_of(const struct scheduler *scheduler, const struct gate_row *row) {
    double asked = scheduler->request->common.selection->min_time_seconds;
    if (!isnan(asked)) {
        return asked;
    }
    double screening =
        fmax(LEAST_SECONDS, fmin(SCREENING_SECONDS, ROUND_SECONDS / (double)scheduler->rule.rows));
    bool is_large = screening < SCREENING_SECONDS;
    bool is_close = row->sleeps || row->evidence.count >= SCREENING_PAIRS ||
                    leans_slower(scheduler, row, is_large ? 2 : 0);
    return fmax(row->least_seconds, is_close ? fmin(CLOSE_SECONDS, 4 * screening) : screening);
}

// Gathers the first row and those like it, and takes them out of `rows`.
static struct chunk take_chunk(const struct scheduler *scheduler, struct gate_row **rows,
                               size_t count) {
    enum placement placement = placement_of(rows[0]);
    struct chunk chunk = {.min_time = min_time_of(scheduler, rows[0])};
    double seconds = 0;
    bool sleeps = false;
    for (size_t i = 0; i < count && chunk.count < GBENCH_AT_ONCE; i++) {
        struct gate_row *row = rows[i];
        if (row == NULL || placement_of(row) != placement ||
            min_time_of(scheduler, row) != chunk.min_time) {
            continue;
        }
        double more = fmax(row->seconds, 2.5 * chunk.min_time);
        bool drifts =
            placement == TOGETHER && (double)chunk.count * chunk.min_time >= TOGETHER_SECONDS;
        if (chunk.count > 0 && (drifts || seconds + more > PROCESS_SECONDS ||
                                row->warm_up_seconds != chunk.rows[0]->warm_up_seconds)) {
            break;
        }
        seconds += more;
        sleeps |= row->sleeps;
        chunk.rows[chunk.count++] = row;
        rows[i] = NULL;
    }
    // In real time, a median of repetitions drops those that were interrupted, but would drop a
    // benchmark's own sleeps too.
    bool is_quick = seconds / (double)chunk.count < fmax(4 * chunk.min_time, CLOSE_SECONDS);
    chunk.repetitions = placement != TOGETHER && is_quick && !sleeps ? 3 : 1;
    return chunk;
}

static bool measure_rows(struct scheduler *scheduler, struct gate_row **rows, size_t count,
                         struct failure *failure) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        if (rows[i] != NULL && scheduler_admits(scheduler, rows[i])) {
            enum placement placement = placement_of(rows[i]);
            struct chunk chunk = take_chunk(scheduler, rows + i, count - i);
            ok = chunk.count == 0 || measure_chunk(scheduler, &chunk, placement, failure);
        }
    }
    return ok;
}

const struct pairing pairing_of_programs = {verify_rows, measure_rows};
