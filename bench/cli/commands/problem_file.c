#include "bench/cli/commands/problem_file.h"

#include "bench/cli/output/progress.h"
#include "bench/engine/prepare.h"
#include "bench/os/stop.h"

// The first option that is only for cases in text or for the built-in problems, or NULL.
static const char *unfit_option(const struct options *options) {
    const struct selection *selection = &options->selection;
    for (size_t i = 0; i < selection->contestant_count; i++) {
        if (selection->contestants[i].kind != CONTESTANT_PLUGIN) {
            return "a program";
        }
    }
    return options->workload.inputs.count > 0         ? "--input"
           : options->check.cases_folder != NULL      ? "--cases"
           : selection->case_limits != LIMITS_DEFAULT ? "--limits"
           : selection->isas.count > 0                ? "--isa"
           : selection->peers                         ? "--peers"
                                                      : NULL;
}

bool problem_file_open(struct options *options, struct contestant_set *set,
                       struct failure *failure) {
    const char *source = options->workload.problem_file, *unfit = unfit_option(options);
    if (unfit != NULL) {
        return fail_with(
            failure, OUTCOME_BAD_INPUT,
            "%s does not apply to %s, whose cases are buffers that its own code makes and solves",
            unfit, source);
    }
    struct progress progress;
    struct observer observer = progress_start(&progress);
    const struct selection *selection = &options->selection;
    *set = (struct contestant_set){&observer, .time_limit = selection->limits.seconds,
                                   .memory_limit = selection->limits.memory_bytes};
    struct contestant_spec spec = {.kind = CONTESTANT_PROBLEM, .source = source};
    bool opened = stop_catch_signals(failure) &&
                  contestant_set_add(set, selection_complete(selection, spec), failure);
    set->observer = NULL;
    options->workload.problem = opened ? set->items[0]->catalog->problem : NULL;
    return opened;
}
