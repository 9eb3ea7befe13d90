#include "bench/cli/commands/commands.h"

#include "bench/cli/output/outputs.h"
#include "bench/os/stop.h"

enum outcome compare_and_write(const struct options *options, history_function *run,
                               struct history_request history, struct failure *failure) {
    struct outputs *outputs = outputs_open(options, OUTPUTS_COMPARISON, failure);
    if (outputs == NULL) {
        return failure->outcome;
    }
    struct gate_request request = gate_request_from(options, progress_start());
    struct comparison comparison = {
        .base_name = request.base,
        .head_name = request.head != NULL                     ? request.head
                     : options->workload.problem_file != NULL ? options->workload.problem_file
                     : request.project.build != NULL          ? "the working tree"
                                                              : "this build",
        .metric = gate_first_metric(&request),
        .threshold_percent = request.threshold_percent,
        .strict = options->verdict.strict};
    history.gate = request;
    bool finished = run != NULL ? run(&history, &comparison, failure)
                                : gate_run(&request, &comparison, failure);

    enum outcome outcome = failure->outcome;
    if (finished || comparison.count > 0) {
        if (!finished) {
            comparison_note(&comparison, run != NULL ? "Not every commit could be measured."
                                                     : "The gate did not finish.");
        }
        outputs_write_comparison(outputs, &comparison, failure);
        outcome = comparison_outcome(&comparison, NULL, 0);
    }
    comparison_free(&comparison);
    outputs_close(outputs);
    return outcome;
}

enum outcome command_gate(const struct options *options, struct failure *failure) {
    return gate_options_check(options, failure) && stop_catch_signals(failure)
               ? compare_and_write(options, NULL, (struct history_request){0}, failure)
               : failure->outcome;
}
