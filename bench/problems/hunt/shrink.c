#include "bench/problems/hunt/shrinker.h"

bool shrinker_try(struct shrinker *shrinker, struct specimen *candidate, bool made) {
    enum trial_result result = TRIAL_STOP;
    struct batch batch;
    if (!shrinker->stopped) {
        shrinker->broken = !made || !batch_from_cases(shrinker->hunt->problem, &candidate->view, 1,
                                                      &batch, shrinker->failure);
        if (!shrinker->broken) {
            result = shrinker->trial.run(shrinker->trial.state, &batch);
            batch_free(&batch);
        }
    }
    shrinker->stopped = result == TRIAL_STOP;
    if (result != TRIAL_FAILS) {
        specimen_free(candidate);
        return false;
    }
    specimen_free(&shrinker->best);
    shrinker->best = *candidate;
    return true;
}

bool shrink_case(const struct hunt *hunt, const struct case_view *failing, struct trial trial,
                 struct failure *failure) {
    struct shrinker shrinker = {.hunt = hunt, .trial = trial, .failure = failure};
    if (!specimen_copy(failing, hunt->bounds, &shrinker.best, failure)) {
        return false;
    }
    (hunt->problem->is_grid ? shrink_grid : shrink_triple)(&shrinker);
    specimen_free(&shrinker.best);
    return !shrinker.broken;
}
