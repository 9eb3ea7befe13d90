#include "bench/cli/commands/commands.h"

#include "bench/formats/read.h"
#include "bench/os/output_file.h"
#include "bench/results/ranking.h"

#include <string.h>

// Commands have no reference, so those of several runs are compared with the slowest.
static const char *reference_of(const char *name) {
    const struct problem *problem = problem_find(name);
    return problem != NULL                       ? problem_reference(problem)
           : strcmp(name, COMMANDS_PROBLEM) == 0 ? ""
                                                 : NULL;
}

static bool read_all(const struct options *options, struct stored *stored,
                     struct failure *failure) {
    const struct name_list *files = &options->operands;
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i];
        size_t before = stored->report.count + stored->comparison.count;
        // Rows keep too little of another program's file to replace it.
        if (!stored_read_file(stored, path, failure) ||
            (stored->foreign && !output_refuse_input(path, failure))) {
            return false;
        }
        if (stored->report.count > 0 && stored->comparison.count > 0) {
            return fail_with(failure, OUTCOME_BAD_INPUT,
                             "%s: a comparison and a report cannot be merged; give one kind", path);
        }
        if (stored->report.count + stored->comparison.count > before) {
            continue;
        }
        if (before == 0 && i + 1 == files->count) {
            return fail_with(failure, OUTCOME_BAD_INPUT,
                             "%s: no rows: the file lists none, or is cut off", path);
        }
        message_warning("%s has no rows: it is a shard without a workload, or is cut off", path);
    }
    return true;
}

static void write_stored(struct stored *stored, const struct output_options *wanted,
                         struct outputs *outputs, struct failure *failure) {
    bool is_comparison = stored->comparison.count > 0;
    if ((is_comparison ? wanted->json_rows : wanted->junit) != NULL) {
        fail_with(failure, OUTCOME_BAD_INPUT, "%s",
                  is_comparison ? "--json-rows is for a report; for a comparison, use --json"
                                : "--junit is for a comparison, as `compare` and `gate` write");
    } else if (is_comparison) {
        outputs_write(outputs, (struct results){.comparison = &stored->comparison}, failure);
    } else {
        size_t dropped = report_drop_copies(&stored->report);
        if (dropped > 0) {
            message_note("left out %zu %s of rows already read", dropped,
                         dropped == 1 ? "exact copy" : "exact copies");
        }
        report_renew_speedups(&stored->report, reference_of);
        outputs_write(outputs, (struct results){.report = &stored->report}, failure);
    }
}

// The rows' statuses and verdicts are history, and do not decide the exit code.
enum outcome command_report(struct options *options, struct failure *failure) {
    AUTO(stored) stored = {0};
    struct outputs *outputs = outputs_open(options, failure);
    if (outputs != NULL && read_all(options, &stored, failure)) {
        write_stored(&stored, &options->output, outputs, failure);
    }
    outputs_close(outputs);
    return failure->outcome;
}
