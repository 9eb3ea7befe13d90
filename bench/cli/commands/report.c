#include "bench/cli/commands/commands.h"

#include "bench/cli/output/messages.h"
#include "bench/cli/output/outputs.h"
#include "bench/formats/read.h"
#include "bench/results/merge.h"

static const char *reference_of(const char *name) {
    const struct problem *problem = problem_find(name);
    return problem != NULL ? problem->variants->variants[0].name : NULL;
}

static bool merge(const struct name_list *files, struct report *report, struct failure *failure) {
    for (size_t i = 0; i < files->count; i++) {
        size_t before = report->count;
        bool last_chance = before == 0 && i + 1 == files->count;
        if (!(last_chance ? report_read_file : report_read_shard)(report, files->items[i],
                                                                  failure)) {
            return false;
        }
        if (report->count == before) {
            message_warning("%s has no rows: it is a shard without a workload, or is cut off",
                            files->items[i]);
        }
    }
    size_t dropped = 0;
    if (!report_drop_copies(report, &dropped, failure)) {
        return false;
    }
    if (dropped > 0) {
        message_note("left out %zu %s of rows already read", dropped,
                     dropped == 1 ? "exact copy" : "exact copies");
    }
    return report_renew_speedups(report, reference_of, failure);
}

// The rows' statuses are history, and do not decide the exit code.
enum outcome command_report(const struct options *options, struct failure *failure) {
    struct report report = {0};
    struct outputs *outputs = outputs_open(options, OUTPUTS_REPORT, failure);
    if (outputs != NULL && merge(&options->operands, &report, failure)) {
        outputs_write_report(outputs, &report, failure);
    }
    outputs_close(outputs);
    report_free(&report);
    return failure->outcome;
}
