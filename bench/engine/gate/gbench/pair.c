#include "bench/engine/gate/gbench/pair.h"

#include "bench/os/machine.h"
#include "bench/stats/paired.h"

// The processes of one pair, in the order in which they were started.
struct pair {
    enum side sides[3];
    struct attempt attempts[3][GBENCH_AT_ONCE];
    size_t count;
};

static void order_pair(struct pair *pair, enum placement placement, enum side first) {
    pair->sides[0] = pair->sides[2] = first;
    pair->sides[1] = first == SIDE_BASE ? SIDE_HEAD : SIDE_BASE;
    pair->count = placement == TOGETHER ? 2 : 3;
}

static bool run_together(const struct scheduler *scheduler, const struct chunk *chunks,
                         struct pair *pairs, size_t count, struct failure *failure) {
    struct chunk_side runs[PROCESSES_AT_ONCE];
    for (size_t i = 0; i < 2 * count; i++) {
        struct pair *pair = &pairs[i / 2];
        runs[i] = (struct chunk_side){&chunks[i / 2], pair->sides[i % 2], pair->attempts[i % 2]};
    }
    return chunk_run_at_once(scheduler, runs, 2 * count, failure);
}

static bool run_pair(const struct scheduler *scheduler, const struct chunk *chunk,
                     enum placement placement, enum side first, struct pair *pair,
                     struct failure *failure) {
    order_pair(pair, placement, first);
    if (placement == TOGETHER) {
        return run_together(scheduler, chunk, pair, 1, failure);
    }
    if (placement == ONE_CPU) {
        machine_confine();
    }
    bool ok = true;
    for (size_t i = 0; ok && i < pair->count; i++) {
        ok = chunk_run(scheduler, chunk, pair->sides[i], pair->attempts[i], failure);
    }
    machine_release();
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
    for (size_t i = 0; chunk->count > 1 && i < chunk->count && !scheduler_is_late(scheduler); i++) {
        struct chunk one = chunk_of_one(chunk, i);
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
    bool base_failed = chunk_find_failure(shared.attempts[base], chunk->count) < chunk->count;
    for (size_t turn = 1 - base; !base_failed && turn < pair->count; turn += 2) {
        chunk_keep_failure(scheduler, shared.attempts[turn], pair->attempts[turn], chunk->count,
                           seconds);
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
    for (int i = 0; ok && is_possible && !*collides && i < TRIES && !scheduler_is_late(scheduler);
         i++) {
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
    for (size_t i = 0; ok && !was_watched && i < pair->count && !scheduler_is_late(scheduler);
         i++) {
        struct attempt attempt = pair->attempts[i][index];
        row->was_watched |= attempt.slept;
        ok = !attempt.slept || chunk_run(scheduler, &one, pair->sides[i], &attempt, failure);
        row->sleeps |= ok && attempt.slept;
    }
    if (row->sleeps) {
        evidence_free(&row->evidence);
    }
    return ok;
}

static bool judge_pair(const struct scheduler *scheduler, const struct chunk *chunk,
                       enum placement placement, struct pair *pair, struct failure *failure) {
    bool ok = complete_pair(scheduler, chunk, placement, pair, failure);
    for (size_t i = 0; ok && i < chunk->count; i++) {
        bool collides = false;
        ok = placement != TOGETHER ||
             (find_collision(scheduler, chunk_of_one(chunk, i), pair, i, &collides, failure) &&
              find_rare_sleep(scheduler, chunk_of_one(chunk, i), pair, i, failure));
        bool moves = placement == TOGETHER && (collides || chunk->rows[i]->sleeps);
        chunk->rows[i]->runs_apart |= moves;
        if (ok && !moves && (has_result(pair, i) || !scheduler_is_late(scheduler))) {
            ok = record_pair(scheduler, pair, i, chunk->rows[i], failure);
        }
    }
    return ok;
}

bool pair_measure(struct scheduler *scheduler, const struct chunk *chunk, enum placement placement,
                  struct failure *failure) {
    struct pair pair;
    return run_pair(scheduler, chunk, placement, scheduler_draw_side(scheduler), &pair, failure) &&
           judge_pair(scheduler, chunk, placement, &pair, failure);
}

static bool draw_and_run(struct scheduler *scheduler, const struct chunk *chunks,
                         struct pair *pairs, size_t count, struct failure *failure) {
    for (size_t i = 0; i < count; i++) {
        order_pair(&pairs[i], TOGETHER, scheduler_draw_side(scheduler));
    }
    return run_together(scheduler, chunks, pairs, count, failure);
}

static bool has_failed(const struct pair *pair, const struct chunk *chunk) {
    bool failed = false;
    for (size_t i = 0; i < chunk->count; i++) {
        failed |= pair->attempts[0][i].status != ROW_OK || pair->attempts[1][i].status != ROW_OK;
    }
    return failed;
}

// Runs the chunks at once again, until the pair of the one at `index` fails or the tries are spent.
static bool try_again(struct scheduler *scheduler, const struct chunk *chunks, size_t count,
                      size_t index, int tries, bool *failed, struct failure *failure) {
    struct pair pairs[MOST_PAIRS_AT_ONCE];
    bool ok = true;
    *failed = false;
    while (ok && !*failed && tries-- > 0 && !scheduler_is_late(scheduler)) {
        ok = draw_and_run(scheduler, chunks, pairs, count, failure);
        *failed = ok && !scheduler_is_late(scheduler) && has_failed(&pairs[index], &chunks[index]);
    }
    return ok;
}

// Two benchmarks of one side may want the same file, too. A failure is put down to that only if it
// never comes again alone, and does among the others; so one that comes once still counts.
static bool find_interference(struct scheduler *scheduler, const struct chunk *chunks, size_t count,
                              size_t index, bool *interferes, struct failure *failure) {
    enum { TRIES_ALONE = 40, TRIES_AT_ONCE = 15 };
    bool fails_alone;
    return try_again(scheduler, &chunks[index], 1, 0, TRIES_ALONE, &fails_alone, failure) &&
           try_again(scheduler, chunks, count, index, fails_alone ? 0 : TRIES_AT_ONCE, interferes,
                     failure);
}

bool pair_measure_at_once(struct scheduler *scheduler, const struct chunk *chunks, size_t count,
                          struct failure *failure) {
    struct pair pairs[MOST_PAIRS_AT_ONCE];
    bool ok = draw_and_run(scheduler, chunks, pairs, count, failure);
    for (size_t i = 0; ok && i < count; i++) {
        bool interferes = false;
        ok = count == 1 || !has_failed(&pairs[i], &chunks[i]) ||
             find_interference(scheduler, chunks, count, i, &interferes, failure);
        scheduler->pairs_interfere |= interferes;
        chunks[i].rows[0]->met_interference |= interferes;
        ok = ok && (interferes || judge_pair(scheduler, &chunks[i], TOGETHER, &pairs[i], failure));
    }
    return ok;
}
