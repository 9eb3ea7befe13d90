#include "bench/problems/internal.h"

#include <stdlib.h>

bool minimizer_try(struct minimizer *minimizer, struct owned_case candidate) {
    enum trial_result result = TRIAL_STOP;
    struct batch batch;
    if (!minimizer->stopped) {
        minimizer->broken = !batch_from_cases(minimizer->hunt->problem, &candidate.view, 1, &batch,
                                              minimizer->failure);
        result =
            minimizer->broken ? TRIAL_STOP : minimizer->trial.run(minimizer->trial.state, &batch);
        batch_free(&batch);
    }
    minimizer->stopped = result == TRIAL_STOP;
    if (result != TRIAL_FAILS) {
        free(candidate.cells);
        return false;
    }
    free(minimizer->best.cells);
    minimizer->best = candidate;
    return true;
}

bool minimize_case(const struct hunt *hunt, const struct case_view *failing, struct trial trial,
                   struct failure *failure) {
    struct minimizer minimizer = {.hunt = hunt, .trial = trial, .failure = failure};
    hunt->problem->kind->minimize(&minimizer, failing);
    free(minimizer.best.cells);
    return !minimizer.broken;
}
