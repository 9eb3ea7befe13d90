#include "bench/engine/run/run.h"
#include "bench/cli/commands/commands.h"
#include "bench/os/stop.h"

#include <inttypes.h>

static enum outcome measure_and_write(const struct run *run, struct outputs *outputs,
                                      struct failure *failure) {
    if (run->plan.count == 0) {
        message_note("shard %" PRIu64 "/%" PRIu64 " has no workload", run->request->shard.index,
                     run->request->shard.count);
        outputs_write_empty(outputs, failure);
        return failure->outcome;
    }
    struct report report = {0};
    run_measure(run, (struct run_listener){outputs, outputs_save}, &report, failure);
    outputs_write(outputs, (struct results){.report = &report}, failure);
    // An earlier failure stays, being at least as grave.
    enum outcome outcome = run_outcome(&report, failure);
    report_free(&report);
    return outcome;
}

enum outcome command_run(struct options *options, struct failure *failure) {
    struct request request = options_request(options);
    struct run run = {.request = &request,
                      .command_line = options->command_line,
                      .project = &options->gate.project};
    struct outputs *outputs = NULL;
    if (stop_catch_signals(failure) && run_prepare(&run, failure)) {
        outputs = outputs_open(options, failure);
    }
    enum outcome outcome =
        outputs == NULL ? failure->outcome : measure_and_write(&run, outputs, failure);
    outputs_close(outputs);
    run_free(&run);
    return outcome;
}
