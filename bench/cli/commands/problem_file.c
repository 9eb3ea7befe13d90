#include "bench/cli/commands/commands.h"

#include "bench/contestants/problem_host.h"
#include "bench/engine/plan.h"
#include "bench/os/stop.h"
#include "bench/problems/recipe.h"

bool problem_file_open(struct options *options, struct contestant_set *set,
                       struct failure *failure) {
    const struct selection *selection = &options->selection;
    // Its libraries may exist only once the sides are built, and then the head's copy is loaded.
    if (options->gate.project.build != NULL) {
        return true;
    }
    set->time_limit = selection->limits.seconds;
    set->memory_limit = selection->limits.memory_bytes;
    struct contestant_spec spec = {.kind = CONTESTANT_PROBLEM,
                                   .source = options->workload.problem_file};
    bool opened = stop_catch_signals(failure) &&
                  contestant_set_add(set, selection_complete(selection, spec), failure);
    options->workload.problem = opened ? set->items[0]->catalog->problem : NULL;
    return opened;
}

uint64_t problem_file_digest(const struct options *options) {
    enum { CHEAP_N = 16 };
    const struct problem *problem = options->workload.problem;
    if (options->workload.problem_file == NULL || problem == NULL) {
        return 0;
    }
    contestant_close(problem_host_contestant(problem));
    return recipe_case_digest(problem, problem->default_n < CHEAP_N ? problem->default_n : CHEAP_N);
}

bool problem_file_repeats(const struct options *options, uint64_t digest, struct failure *failure) {
    uint64_t again = digest != 0 && stop_signal() == 0 ? problem_file_digest(options) : 0;
    return again == 0 || again == digest ||
           fail_with(
               failure, OUTCOME_BAD_INPUT,
               "%s: sizes() or the generator does not repeat: one recipe gave another input at "
               "the end than at the start; draw every random number from "
               "kr_random(recipe->seed, index)",
               options->workload.problem_file);
}
