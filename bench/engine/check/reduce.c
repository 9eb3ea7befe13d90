#include "bench/engine/check/internal.h"

#include "bench/os/machine.h"

#include <stdlib.h>

struct reducer {
    struct examiner examiner;
    double started, seconds;
    struct counterexample *best;
    struct check_failure *reduced;
    struct failure failure; // of bench itself
};

static enum trial_result run_trial(void *state, const struct batch *candidate) {
    struct reducer *reducer = state;
    // A timeout can take all the time, so the clock starts once the failure has been repeated.
    double share =
        reducer->reduced->repeats ? (clock_seconds() - reducer->started) / reducer->seconds : 0;
    if (share >= 1 || reducer->failure.outcome != OUTCOME_DONE) {
        return TRIAL_STOP;
    }
    observer_progress(reducer->examiner.target->observer, share, "reducing");
    AUTO(counterexample) found = {0};
    struct passed passed = {0};
    bool ok = examine_batch(&reducer->examiner, candidate, &found, &passed, &reducer->failure);
    // A wrong answer may turn into a crash on the way down, but to trade either for a timeout would
    // make every further step slow.
    bool fails = counterexample_exists(&found) &&
                 (found.state.status != ROW_TIMEOUT || reducer->best->state.status == ROW_TIMEOUT);
    if (fails) {
        counterexample_move(&found, reducer->best);
        reducer->started = reducer->reduced->repeats ? reducer->started : clock_seconds();
        reducer->reduced->repeats = true;
    }
    return !ok ? TRIAL_STOP : fails ? TRIAL_FAILS : TRIAL_PASSES;
}

// Tries the counterexample's cases that lie in `span`, or else those that do not.
static enum trial_result try_cases(struct reducer *reducer, struct span span, bool inside) {
    const struct batch *all = &reducer->best->batch;
    size_t *indices = xcalloc(all->cases, sizeof *indices), count = 0;
    for (size_t i = 0; i < all->cases; i++) {
        if ((i >= span.first && i < span.first + span.count) == inside) {
            indices[count++] = i;
        }
    }
    AUTO(batch) some = {0};
    enum trial_result result = batch_select(all, indices, count, &some, &reducer->failure)
                                   ? run_trial(reducer, &some)
                                   : TRIAL_STOP;
    free(indices);
    return result;
}

// For a failure that needs other cases beside it, as when a function keeps state between calls.
static void drop_cases(struct reducer *reducer) {
    const struct batch *batch = &reducer->best->batch;
    for (size_t block = batch->cases / 2; block > 0; block /= 2) {
        for (size_t first = 0; first < batch->cases && block < batch->cases;) {
            enum trial_result result = try_cases(reducer, (struct span){first, block}, false);
            if (result == TRIAL_STOP) {
                return;
            }
            first += result == TRIAL_PASSES ? block : 0;
        }
    }
}

bool reduce(const struct check_target *target, double seconds, struct check_failure *reduced,
            struct failure *failure) {
    struct counterexample *best = reduced->counterexample;
    struct check_target failing_row = *target;
    failing_row.rows.items += best->row;
    failing_row.rows.count = 1;
    struct reducer reducer = {examiner_create(&failing_row, UINT64_MAX), .seconds = seconds,
                              .best = best, .reduced = reduced};
    if (best->state.failed_case != UNKNOWN_COUNT) {
        try_cases(&reducer, (struct span){(size_t)best->state.failed_case, 1}, true);
    }
    if (best->batch.cases > 1 &&
        try_cases(&reducer, (struct span){0, best->batch.cases}, true) == TRIAL_FAILS) {
        drop_cases(&reducer);
    }
    if (best->batch.cases == 1 && reduced->repeats) {
        struct case_view failing = batch_case(&best->batch, 0);
        minimize_case(&target->hunt, &failing, (struct trial){&reducer, run_trial},
                      &reducer.failure);
    }
    examiner_free(&reducer.examiner);
    return reducer.failure.outcome == OUTCOME_DONE ||
           fail_with(failure, reducer.failure.outcome, "%s", reducer.failure.message);
}
