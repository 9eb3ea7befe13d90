// The hunt itself, on every CPU.
#include "bench/engine/check/internal.h"

#include "bench/os/machine.h"
#include "bench/os/stop.h"

#include <sys/param.h>

// There are no more threads than can each have this much, which any fair solution fits in.
static const uint64_t THREAD_BYTES = (uint64_t)2 << 30;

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
            observer_progress(shared->target->observer,
                              schedule_share_done(&shared->schedule, elapsed), "checking");
        }
    }
    return turn;
}

static void run_turn(struct hunt_state *shared, const struct examiner *examiner, uint64_t turn,
                     struct hunt_range range) {
    double started = clock_seconds();
    struct batch batch = {0};
    struct passed passed = {0};
    struct counterexample found = {0};
    struct failure failure = {0};
    if (stop_check(&failure) && hunt_batch(&shared->target->hunt, range, &batch, &failure)) {
        examine_batch(examiner, &batch, &found, &passed, &failure);
    }
    batch_free(&batch);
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
    counterexample_free(&found);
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
        struct examiner examiner = examiner_create(target, memory / (uint64_t)threads);
        struct hunt_range range;
        for (uint64_t turn; (turn = take_turn(&shared, &range)) != 0;) {
            run_turn(&shared, &examiner, turn, range);
        }
        examiner_free(&examiner);
    }
    return shared.failure.outcome == OUTCOME_DONE ||
           fail_with(failure, shared.failure.outcome, "%s", shared.failure.message);
}
