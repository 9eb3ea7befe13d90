#include "bench/engine/gate/gate.h"
#include "bench/cli/commands/commands.h"
#include "bench/cli/output/outputs.h"
#include "bench/cli/output/progress.h"
#include "bench/os/stop.h"

#include <math.h>

enum { TIME_THRESHOLD_PERCENT = 5, INSTRUCTIONS_THRESHOLD_PERCENT = 1 };

// The first option that has no meaning for a foreign executable, or NULL.
static const char *unfit_for_gbench(const struct options *options) {
    const struct selection *selection = &options->selection;
    if (options->gate.base != NULL || options->gate.head != NULL) {
        return "--base or --head";
    }
    if (options->problem_given || gate_chooses_workloads(&options->workload)) {
        return "a workload";
    }
    if (selection->variants.count + selection->isas.count + selection->threads.count > 0) {
        return "--variant, --isa or --threads; choose benchmarks with --filter";
    }
    return selection->metric == METRIC_INSTRUCTIONS ? "--metric instructions" : NULL;
}

static bool check_options(const struct options *options, struct failure *failure) {
    const struct gate_options *gate = &options->gate;
    if (gate->gbench) {
        if (options->operands.count != 2) {
            return fail_with(failure, OUTCOME_BAD_INPUT,
                             "--gbench needs two executables: bench gate --gbench OLD NEW");
        }
        const char *unfit = unfit_for_gbench(options);
        return unfit == NULL ||
               fail_with(failure, OUTCOME_BAD_INPUT, "--gbench does not take %s", unfit);
    }
    if (options->operands.count > 0) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "unexpected argument '%s'; name the sides with --base and --head, or add "
                         "--gbench",
                         options->operands.items[0]);
    }
    if (gate->base == NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "gate needs --base with a bench executable, a git revision or a plugin, "
                         "or else --gbench OLD NEW");
    }
    return gate->filter == NULL ||
           fail_with(failure, OUTCOME_BAD_INPUT,
                     "--filter goes with --gbench; choose variants with --variant");
}

static struct gate_request make_request(const struct options *options,
                                        const struct observer *observer) {
    const struct gate_options *gate = &options->gate;
    double threshold = options->verdict.threshold_percent;
    if (isnan(threshold)) {
        threshold = options->selection.metric == METRIC_TIME ? TIME_THRESHOLD_PERCENT
                                                             : INSTRUCTIONS_THRESHOLD_PERCENT;
    }
    return (struct gate_request){.base = gate->gbench ? options->operands.items[0] : gate->base,
                                 .head = gate->gbench ? options->operands.items[1] : gate->head,
                                 .common = options_request(options, observer),
                                 .gbench = gate->gbench,
                                 .filter = gate->filter,
                                 .quick = gate->quick,
                                 .threshold_percent = threshold,
                                 .allowed = options->verdict.allowed};
}

enum outcome command_gate(const struct options *options, struct failure *failure) {
    if (!check_options(options, failure) || !stop_catch_signals(failure)) {
        return failure->outcome;
    }
    struct outputs *outputs = outputs_open(options, OUTPUTS_COMPARISON, failure);
    if (outputs == NULL) {
        return failure->outcome;
    }
    struct progress progress;
    struct observer observer = progress_start(&progress);
    struct gate_request request = make_request(options, &observer);
    struct comparison comparison = {.base_name = request.base,
                                    .head_name = request.head != NULL ? request.head
                                                 : options->workload.problem_file != NULL
                                                     ? options->workload.problem_file
                                                     : "this build",
                                    .metric = options->selection.metric,
                                    .threshold_percent = request.threshold_percent,
                                    .strict = options->verdict.strict};
    bool finished = gate_run(&request, &comparison, failure);
    progress_clear(&progress);

    enum outcome outcome = failure->outcome;
    if (finished || comparison.count > 0) {

        if (!finished) {
            comparison_note(&comparison, failure, "The gate did not finish.");
        }

        outputs_write_comparison(outputs, &comparison, failure);
        outcome = comparison_outcome(&comparison, NULL, 0);
    }
    comparison_free(&comparison);
    outputs_close(outputs);
    return outcome;
}
