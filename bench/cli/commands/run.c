#include "bench/engine/run/run.h"
#include "bench/cli/commands/commands.h"
#include "bench/cli/output/messages.h"
#include "bench/cli/output/outputs.h"
#include "bench/cli/output/progress.h"
#include "bench/os/stop.h"

#include <inttypes.h>

static void race_all(const struct options *options, const struct plan *plan,
                     struct outputs *outputs, const struct observer *observer,
                     struct report *report, struct failure *failure) {
    const struct selection *selection = &options->selection;
    struct run *run =
        run_begin(&options->workload, selection, options->command_line, observer, failure);
    bool ok = run != NULL;
    for (size_t i = 0; ok && i < plan->count; i++) {
        const struct workload *workload = &plan->workloads[i];
        struct batch batch = {0};
        ok = stop_check(failure) &&
             workload_load(workload, &options->workload.reading, selection->memory_limit_bytes,
                           observer, &batch, failure) &&
             (workload->input == NULL || outputs_picture(outputs, &batch, failure)) &&
             run_workload(run, plan, i, &batch, report, failure) &&
             outputs_save(outputs, report, failure);
        batch_free(&batch);
    }
    run_end(run);
}

static enum outcome run_plan(const struct options *options, const struct plan *plan,
                             struct outputs *outputs, struct failure *failure) {
    if (plan->count == 0) {
        message_note("shard %" PRIu64 "/%" PRIu64 " has no workload", options->shard.index,
                     options->shard.count);
        outputs_write_empty(outputs, failure);
        return failure->outcome;
    }
    struct progress progress;
    struct observer observer = progress_start(&progress);
    struct report report = {0};
    race_all(options, plan, outputs, &observer, &report, failure);
    progress_clear(&progress);
    outputs_write_report(outputs, &report, failure);
    // An earlier failure stays, being at least as grave.
    enum outcome outcome = run_outcome(&report, failure);
    report_free(&report);
    return outcome;
}

enum outcome command_run(const struct options *options, struct failure *failure) {
    struct plan plan;
    struct outputs *outputs = NULL;
    if (plan_workloads(&options->workload, &options->selection, options->shard, &plan, failure) &&
        stop_catch_signals(failure)) {
        outputs = outputs_open(options, OUTPUTS_RUN, failure);
    }
    enum outcome outcome =
        outputs == NULL ? failure->outcome : run_plan(options, &plan, outputs, failure);
    outputs_close(outputs);
    plan_free(&plan);
    return outcome;
}
