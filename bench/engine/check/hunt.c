// The hunt itself, on every CPU.
#include "bench/engine/check/internal.h"

#include "bench/os/machine.h"
#include "bench/os/stop.h"

#include <sys/param.h>

// There are no more threads than can each have this much, which any fair solution fits in.
static const uint64_t THREAD_BYTES = (uint64_t)2 << 30;

// Shared by the threads, and changed only in the critical section named "hunt".
struct hunt_state {
    const struct observer *observer;
    struct hunt_schedule schedule;
    double started;
    uint64_t turns, found_turn;
    struct hunt_result *result;
    struct failure *failure;
    bool broken;
};

struct hunt_turn {
    uint64_t number;
    struct hunt_range range;
    struct passed passed;
    struct counterexample found;
    struct failure failure; // of bench itself
};

static bool take_turn(struct hunt_state *shared, struct hunt_turn *turn) {
    bool taken;
#pragma omp critical(hunt)
    {
        double elapsed = clock_seconds() - shared->started;
        *turn = (struct hunt_turn){.number = shared->turns++};
        taken = !shared->broken && !counterexample_exists(&shared->result->found) &&
                schedule_next(&shared->schedule, elapsed, &turn->range);
        if (taken) {
            observer_progress(shared->observer, schedule_share_done(&shared->schedule, elapsed),
                              "checking");
        }
    }
    return taken;
}

static void end_turn(struct hunt_state *shared, struct hunt_turn *turn, double seconds) {
#pragma omp critical(hunt)
    {
        schedule_charge(&shared->schedule, turn->range.stream, seconds);
        passed_add(&shared->result->passed[turn->range.stream], &turn->passed);
        passed_add(&shared->result->total, &turn->passed);
        if (counterexample_exists(&turn->found) && turn->number < shared->found_turn) {
            shared->found_turn = turn->number;
            counterexample_move(&turn->found, &shared->result->found);
        }
        shared->broken |= turn->failure.outcome != OUTCOME_DONE;
        fail_with(shared->failure, turn->failure.outcome, "%s", turn->failure.message);
    }
    counterexample_free(&turn->found);
}

static void hunt_on_thread(struct hunt_state *shared, const struct check_target *target,
                           uint64_t memory_bytes) {
    struct examiner examiner = examiner_create(target, memory_bytes);
    for (struct hunt_turn turn; take_turn(shared, &turn);) {
        double started = clock_seconds();
        struct batch batch = {0};
        if (stop_check(&turn.failure) &&
            hunt_batch(&target->hunt, turn.range, &batch, &turn.failure)) {
            examine_batch(&examiner, &batch, &turn.found, &turn.passed, &turn.failure);
        }
        batch_free(&batch);
        end_turn(shared, &turn, clock_seconds() - started);
    }
    examiner_free(&examiner);
}

bool hunt_run(const struct check_target *target, struct hunt_budget budget,
              struct hunt_result *result, struct failure *failure) {
    *result = (struct hunt_result){0};
    struct hunt_state shared = {
        .observer = target->observer,
        .schedule =
            schedule_create(&target->hunt, budget, contestant_is_program(target->contestant)),
        .started = clock_seconds(),
        .found_turn = UINT64_MAX,
        .result = result,
        .failure = failure};
    uint64_t memory = machine_memory_budget(), room = MAX(memory / THREAD_BYTES, 1);
    int threads = (int)MIN((uint64_t)machine_threads(), room);
    // A runaway allocation runs away in every thread at once.
#pragma omp parallel num_threads(threads)
    hunt_on_thread(&shared, target, memory / (uint64_t)threads);
    return !shared.broken;
}
