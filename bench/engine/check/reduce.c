#include "bench/engine/check/reduce.h"

#include "bench/engine/check/examine.h"
#include "bench/os/clock.h"
#include "bench/problems/minimize.h"

#include <stdlib.h>

struct reducer {
    struct examination examination;
    const struct observer *observer;
    double started, seconds;
    struct flaw *flaw;
    struct reduction *reduction;
    struct failure *failure;
    bool broken;
};

static enum trial_result run_trial(void *state, const struct batch *candidate) {
    struct reducer *reducer = state;
    double share = (clock_seconds() - reducer->started) / reducer->seconds;
    reducer->reduction->out_of_time = share >= 1;
    if (reducer->reduction->out_of_time) {
        return TRIAL_STOP;
    }
    if (reducer->observer->progress) {
        reducer->observer->progress(reducer->observer->state, share, "shrinking");
    }
    struct flaw found = {0};
    struct tally passed = {0};
    reducer->broken =
        !examine_batch(&reducer->examination, candidate, &found, &passed, reducer->failure);
    // A wrong answer may turn into a crash on the way down, but to trade either for a timeout would
    // make every further step slow.
    bool fails = flaw_exists(&found) &&
                 (found.status != ROW_TIMEOUT || reducer->flaw->status == ROW_TIMEOUT);
    if (fails) {
        flaw_move(&found, reducer->flaw);
        reducer->reduction->repeatable = true;
    }
    flaw_free(&found);
    return reducer->broken ? TRIAL_STOP : fails ? TRIAL_FAILS : TRIAL_PASSES;
}

// Tries the flaw's cases that lie in `span`, or else those that do not.
static enum trial_result try_cases(struct reducer *reducer, struct span span, bool inside) {
    const struct batch *all = &reducer->flaw->batch;
    size_t *indices = calloc(all->cases, sizeof *indices), count = 0;
    for (size_t i = 0; indices && i < all->cases; i++) {
        if ((i >= span.first && i < span.first + span.count) == inside) {
            indices[count++] = i;
        }
    }
    struct batch some = {0};
    reducer->broken = indices ? !batch_select(all, indices, count, &some, reducer->failure)
                              : !fail_out_of_memory(reducer->failure);
    enum trial_result result = reducer->broken ? TRIAL_STOP : run_trial(reducer, &some);
    batch_free(&some);
    free(indices);
    return result;
}

// For a failure that needs other cases beside it, as when a function keeps state between calls.
static void drop_cases(struct reducer *reducer) {
    const struct batch *batch = &reducer->flaw->batch;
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

static bool reduce_with(struct reducer *reducer) {
    const struct flaw *flaw = reducer->flaw;
    if (flaw->batch.cases == 1 && flaw->status == ROW_TIMEOUT) {
        reducer->reduction->repeatable = true; // to make sure would take the whole budget
    } else if (flaw->index != UNKNOWN_COUNT) {
        try_cases(reducer, (struct span){(size_t)flaw->index, 1}, true);
    }
    if (!reducer->broken && flaw->batch.cases > 1 &&
        try_cases(reducer, (struct span){0, flaw->batch.cases}, true) == TRIAL_FAILS) {
        drop_cases(reducer);
    }
    if (reducer->broken || flaw->batch.cases > 1 || !reducer->reduction->repeatable) {
        return !reducer->broken;
    }
    struct case_view failing = batch_case(&flaw->batch, 0);
    return minimize_case(&reducer->examination.suspect->hunt, &failing,
                         (struct trial){reducer, run_trial}, reducer->failure) &&
           !reducer->broken;
}

bool reduce(const struct suspect *suspect, double seconds, const struct observer *observer,
            struct flaw *flaw, struct reduction *reduction, struct failure *failure) {
    *reduction = (struct reduction){0};
    struct reducer reducer = {.examination = {.suspect = suspect, .only = flaw->entry},
                              .observer = observer,
                              .started = clock_seconds(),
                              .seconds = seconds,
                              .flaw = flaw,
                              .reduction = reduction,
                              .failure = failure};
    if (!suspect_contestant(suspect, &reducer.examination.contestant, failure)) {
        return false;
    }
    bool reduced = reduce_with(&reducer);
    reducer.examination.contestant->type->destroy(reducer.examination.contestant);
    return reduced;
}
