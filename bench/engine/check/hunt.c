// The hunt: which cases come next, and how every CPU runs them.
#include "bench/engine/check/internal.h"
#include "bench/os/machine.h"
#include "bench/os/stop.h"

#include <math.h>
#include <sys/param.h>

// There are no more threads than can each have this much, which any fair solution fits in.
static const uint64_t THREAD_BYTES = (uint64_t)2 << 30;

// Exhaustive cases get one part in this many.
enum { PARTS = 4 };

struct hunt_schedule schedule_create(const struct hunt *hunt, struct hunt_budget budget,
                                     bool one_at_a_time) {
    struct hunt_schedule schedule = {.budget = budget};
    uint64_t left = budget.count ? budget.count : UINT64_MAX;
    for (enum hunt_stream stream = 0; stream < HUNT_STREAMS; stream++) {
        uint64_t share = stream == HUNT_EXHAUSTIVE ? left / PARTS : left;
        schedule.most_at_once[stream] = one_at_a_time ? 1 : hunt_at_once(hunt, stream);
        schedule.next[stream] = budget.shard.index - 1;
        uint64_t length = hunt_length(hunt, stream);
        schedule.end[stream] = MIN(length, share);
        left -= schedule.end[stream];
    }
    return schedule;
}

static bool has_more(const struct hunt_schedule *schedule, enum hunt_stream stream) {
    return schedule->next[stream] < schedule->end[stream];
}

static enum hunt_stream choose_stream(const struct hunt_schedule *schedule) {
    if (has_more(schedule, HUNT_OPENING)) {
        return HUNT_OPENING;
    }
    bool behind = schedule->spent[HUNT_EXHAUSTIVE] * (PARTS - 1) <= schedule->spent[HUNT_MIXED];
    return has_more(schedule, HUNT_EXHAUSTIVE) && (behind || !has_more(schedule, HUNT_MIXED))
               ? HUNT_EXHAUSTIVE
               : HUNT_MIXED;
}

bool schedule_next(struct hunt_schedule *schedule, double elapsed, struct hunt_range *range) {
    enum hunt_stream stream = choose_stream(schedule);
    bool is_owed = stream == HUNT_OPENING || schedule->handed_out < schedule->budget.least;
    if (!has_more(schedule, stream) || (!is_owed && elapsed >= schedule->budget.seconds)) {
        return false;
    }
    uint64_t first = schedule->next[stream], step = schedule->budget.shard.count;
    uint64_t left = (schedule->end[stream] - first - 1) / step + 1;
    // Groups start small and double, so that a slow contestant does not overrun by much.
    uint64_t count = MIN(MIN(left, schedule->most_at_once[stream]), first / step + 1);
    *range = (struct hunt_range){stream, first, step, count};
    schedule->next[stream] += count * step;
    schedule->handed_out += count;
    if (schedule->budget.count) { // the order must then not depend on timing
        schedule->spent[stream] += (double)count;
    }
    return true;
}

void schedule_charge(struct hunt_schedule *schedule, enum hunt_stream stream, double seconds) {
    if (!schedule->budget.count) {
        schedule->spent[stream] += seconds;
    }
}

// Shared by the threads, and changed only in the critical section named "hunt".
struct hunt_state {
    const struct check_target *target;
    struct hunt_schedule schedule;
    double started;
    uint64_t turns, found_turn;
    struct hunt_result *result;
    struct failure failure; // of bench itself
};

// Returns the turn's number, from 1, or 0 if the hunt is over.
static uint64_t take_turn(struct hunt_state *shared, struct hunt_range *range) {
    uint64_t turn = 0;
#pragma omp critical(hunt)
    {
        double elapsed = clock_seconds() - shared->started;
        if (shared->failure.outcome == OUTCOME_DONE &&
            !counterexample_exists(&shared->result->found) &&
            schedule_next(&shared->schedule, elapsed, range)) {
            turn = ++shared->turns;
            const struct hunt_budget *budget = &shared->schedule.budget;
            double cases = (double)(shared->schedule.handed_out * budget->shard.count);
            double share =
                fmax(elapsed / budget->seconds, budget->count ? cases / (double)budget->count : 0);
            observer_progress(shared->target->observer, fmin(share, 1), "checking");
        }
    }
    return turn;
}

static void run_turn(struct hunt_state *shared, const struct examiner *examiner, uint64_t turn,
                     struct hunt_range range) {
    double started = clock_seconds();
    AUTO(batch) batch = {0};
    struct passed passed = {0};
    AUTO(counterexample) found = {0};
    struct failure failure = {0};
    if (stop_check(&failure) && hunt_batch(&shared->target->hunt, range, &batch, &failure)) {
        examine_batch(examiner, &batch, &found, &passed, &failure);
    }
#pragma omp critical(hunt)
    {
        schedule_charge(&shared->schedule, range.stream, clock_seconds() - started);
        passed_add(&shared->result->passed[range.stream], &passed);
        passed_add(&shared->result->total, &passed);
        if (counterexample_exists(&found) && turn < shared->found_turn) {
            shared->found_turn = turn;
            counterexample_move(&found, &shared->result->found);
        }
        fail_with(&shared->failure, failure.outcome, "%s", failure.message);
    }
}

bool hunt_run(const struct check_target *target, struct hunt_budget budget,
              struct hunt_result *result, struct failure *failure) {
    *result = (struct hunt_result){0};
    struct hunt_state shared = {
        target, schedule_create(&target->hunt, budget, contestant_is_program(target->contestant)),
        clock_seconds(), .found_turn = UINT64_MAX, .result = result};
    uint64_t memory = machine_memory_budget(), room = MAX(memory / THREAD_BYTES, 1);
    int threads = (int)MIN((uint64_t)machine_threads(), room);
#pragma omp parallel num_threads(threads)
    {
        // A runaway allocation runs away in every thread at once.
        AUTO(examiner) examiner = examiner_create(target, memory / (uint64_t)threads);
        struct hunt_range range;
        for (uint64_t turn; (turn = take_turn(&shared, &range)) != 0;) {
            run_turn(&shared, &examiner, turn, range);
        }
    }
    return shared.failure.outcome == OUTCOME_DONE ||
           fail_with(failure, shared.failure.outcome, "%s", shared.failure.message);
}
