#include "bench/engine/check/search.h"

#include "bench/engine/check/examine.h"
#include "bench/os/clock.h"
#include "bench/os/machine.h"
#include "bench/os/stop.h"

// There are no more lanes than can each have this much, which any fair solution fits in.
static const uint64_t LANE_BYTES = (uint64_t)2 << 30;

// Shared by the lanes, and changed only in the critical section named "search".
struct board {
    const struct observer *observer;
    struct schedule schedule;
    double started;
    uint64_t turns, flaw_turn;
    struct search_result *result;
    struct failure *failure;
    bool broken;
};

struct turn {
    uint64_t number;
    struct hunt_range range;
    struct tally passed;
    struct flaw flaw;
};

static bool take_turn(struct board *board, struct turn *turn) {
    bool taken;
#pragma omp critical(search)
    {
        double elapsed = clock_seconds() - board->started;
        *turn = (struct turn){.number = board->turns++};
        taken = !board->broken && !flaw_exists(&board->result->flaw) &&
                schedule_next(&board->schedule, elapsed, &turn->range);
        if (taken && board->observer->progress) {
            board->observer->progress(board->observer->state,
                                      schedule_share_done(&board->schedule, elapsed), "checking");
        }
    }
    return taken;
}

static void end_turn(struct board *board, struct turn *turn, double seconds) {
#pragma omp critical(search)
    {
        schedule_charge(&board->schedule, turn->range.stream, seconds);
        tally_add(&board->result->passed[turn->range.stream], &turn->passed);
        if (flaw_exists(&turn->flaw) && turn->number < board->flaw_turn) {
            board->flaw_turn = turn->number;
            flaw_move(&turn->flaw, &board->result->flaw);
        }
    }
    flaw_free(&turn->flaw);
}

static bool take_turns(struct board *board, const struct examination *examination,
                       struct failure *failure) {
    bool ran = true;
    for (struct turn turn; ran && take_turn(board, &turn);) {
        double started = clock_seconds();
        struct batch batch = {0};
        ran = stop_check(failure) &&
              hunt_batch(&examination->suspect->hunt, turn.range, &batch, failure) &&
              examine_batch(examination, &batch, &turn.flaw, &turn.passed, failure);
        batch_free(&batch);
        end_turn(board, &turn, clock_seconds() - started);
    }
    return ran;
}

static void run_lane(struct board *board, const struct suspect *suspect) {
    struct failure failure = {0};
    struct examination examination = {.suspect = suspect};
    bool ran = suspect_contestant(suspect, &examination.contestant, &failure);
    if (ran) {
        ran = take_turns(board, &examination, &failure);
        examination.contestant->type->destroy(examination.contestant);
    }
    if (!ran) {
#pragma omp critical(search)
        {
            board->broken = true;
            fail_with(board->failure, failure.outcome, "%s", failure.message);
        }
    }
}

bool search(const struct suspect *suspect, struct hunt_budget budget,
            const struct observer *observer, struct search_result *result,
            struct failure *failure) {
    *result = (struct search_result){0};
    struct board board = {.observer = observer,
                          .schedule =
                              schedule_create(&suspect->hunt, budget, suspect_is_command(suspect)),
                          .started = clock_seconds(),
                          .flaw_turn = UINT64_MAX,
                          .result = result,
                          .failure = failure};
    uint64_t memory = machine_memory_budget(), room = memory / LANE_BYTES;
    int lanes = machine_threads();
    if ((uint64_t)lanes > room) {
        lanes = room ? (int)room : 1;
    }
    // A runaway allocation runs away in every lane at once.
    struct suspect rationed = *suspect;
    if (rationed.limits.memory_bytes > memory / (uint64_t)lanes) {
        rationed.limits.memory_bytes = memory / (uint64_t)lanes;
    }
#pragma omp parallel num_threads(lanes)
    run_lane(&board, &rationed);
    return !board.broken;
}
