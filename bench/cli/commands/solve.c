// bench solve: one answer a line.
#include "bench/base/text.h"
#include "bench/cli/commands/commands.h"
#include "bench/os/machine.h"
#include "bench/worker/internal.h"

#include <string.h>
#include <unistd.h>

static bool choose_variant(const struct name_list *names, struct stream_solver *solver,
                           struct failure *failure) {
    const kr_variant_table *table = solver->problem->variants;
    solver->variant = kr_variant_find(table, names->count > 0 ? names->items[0] : table->fastest);
    return names->count <= 1 && (names->count == 0 || strpbrk(names->items[0], "*?[") == NULL)
               ? check_known_names("--variant", "variant", names, solver->problem, failure)
               : fail_with(failure, OUTCOME_BAD_INPUT,
                           "--variant: solve takes the name of one variant");
}

static bool choose_isa(const struct name_list *names, struct stream_solver *solver,
                       struct failure *failure) {
    const kr_variant *variant = solver->variant;
    const char *name = names->count > 0 ? names->items[0] : "auto";
    solver->isa = kr_variant_best_isa(variant);
    if (names->count > 1 || (strcmp(name, "auto") != 0 && !kr_isa_from_name(name, &solver->isa))) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "--isa: solve takes one instruction set");
    }
    if (!variant->vector && solver->isa != KR_ISA_PORTABLE) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "--isa: %s has no %s form, only a portable one", variant->name, name);
    }
    return kr_variant_kernel(variant, solver->isa) != NULL ||
           fail_with(failure, OUTCOME_CANNOT, "--isa: this CPU cannot run %s", name);
}

// Small grids wait for each other, which someone who watches a terminal would take for a hang.
static kr_grids_kernel *many_at_once(const struct stream_solver *solver, bool variant_named) {
    const kr_variant_table *table = solver->problem->variants;
    const kr_variant *variant = variant_named || table->batched == NULL
                                    ? solver->variant
                                    : kr_variant_find(table, table->batched);
    return variant == NULL || isatty(STDOUT_FILENO) ? NULL : variant->kernels[solver->isa].grids;
}

enum outcome command_solve(struct options *options, struct failure *failure) {
    const struct selection *selection = &options->selection;
    struct meter meter = {.limit = selection->limits.memory_bytes};
    kr_context context = meter_context(&meter);
    struct stream_solver solver = {
        .problem = options->workload.problem, .context = &context, .memory_limit = meter.limit};
    if (!choose_variant(&selection->variants, &solver, failure) ||
        !choose_isa(&selection->isas, &solver, failure)) {
        return failure->outcome;
    }
    solver.many_at_once = many_at_once(&solver, selection->variants.count > 0);
    context.threads = solver.variant->threaded ? machine_threads() : 1;
    const struct name_list *files = &options->operands;
    bool solved = true;
    for (size_t i = 0; solved && (i == 0 || i < files->count); i++) {
        solved = stream_solve(&solver, files->count > 0 ? files->items[i] : "-",
                              &options->workload.reading, progress_start(), failure);
    }
    if (!solved && meter.refused) {
        // The kernel knows only that it got no memory.
        *failure = (struct failure){0};
        fail_with(failure, OUTCOME_CANNOT, "%s needs more than the --memory-limit of %s",
                  solver.variant->name, units_bytes((double)meter.limit).text);
    }
    return failure->outcome;
}
