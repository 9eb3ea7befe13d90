#include "bench/problems/minimizer.h"

bool minimizer_try(struct minimizer *minimizer, struct owned_case *candidate, bool made) {
    enum trial_result result = TRIAL_STOP;
    struct batch batch;
    if (!minimizer->stopped) {
        minimizer->broken = !made || !batch_from_cases(minimizer->hunt->problem, &candidate->view,
                                                       1, &batch, minimizer->failure);
        if (!minimizer->broken) {
            result = minimizer->trial.run(minimizer->trial.state, &batch);
            batch_free(&batch);
        }
    }
    minimizer->stopped = result == TRIAL_STOP;
    if (result != TRIAL_FAILS) {
        owned_case_free(candidate);
        return false;
    }
    owned_case_free(&minimizer->best);
    minimizer->best = *candidate;
    return true;
}

bool minimize_case(const struct hunt *hunt, const struct case_view *failing, struct trial trial,
                   struct failure *failure) {
    struct minimizer minimizer = {.hunt = hunt, .trial = trial, .failure = failure};
    hunt->problem->kind->minimize(&minimizer, failing);
    owned_case_free(&minimizer.best);
    return !minimizer.broken;
}
