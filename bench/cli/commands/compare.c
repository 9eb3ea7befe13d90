#include "bench/cli/commands/commands.h"

#include "bench/formats/read.h"
#include "bench/results/compare.h"

#include <math.h>
#include <string.h>

// The parser has checked that there are two operands.
enum outcome command_compare(struct options *options, struct failure *failure) {
    const struct verdict_options *verdict = &options->verdict;
    enum metric metric = options->selection.metric;
    struct comparison comparison = {
        .base_name = options->operands.items[0],
        .head_name = options->operands.items[1],
        .metric = metric,
        .threshold_percent = isnan(verdict->threshold_percent) ? compare_default_threshold(metric)
                                                               : verdict->threshold_percent,
        .strict = verdict->strict,
    };
    if (strcmp(comparison.base_name, "-") == 0 && strcmp(comparison.head_name, "-") == 0) {
        fail_with(failure, OUTCOME_BAD_INPUT,
                  "only one of the two reports can come from standard input");
        return failure->outcome;
    }
    AUTO(report) base = {0}, head = {0};
    enum outcome outcome = OUTCOME_DONE;
    struct outputs *outputs = outputs_open(options, failure);
    if (outputs != NULL && report_read_file(&base, comparison.base_name, failure) &&
        report_read_file(&head, comparison.head_name, failure) &&
        compare_reports(&base, &head, &comparison, failure)) {
        comparison_allow(&comparison, verdict->allowed.items, verdict->allowed.count);
        outputs_write(outputs, (struct results){.comparison = &comparison}, failure);
        outcome = comparison_outcome(&comparison, NULL, 0);
    }
    outputs_close(outputs);
    comparison_free(&comparison);
    return outcome_graver(outcome, failure->outcome);
}
