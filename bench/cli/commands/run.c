#include "bench/engine/run/run.h"
#include "bench/cli/commands/commands.h"
#include "bench/os/stop.h"

#include <inttypes.h>

enum outcome command_run(struct options *options, struct failure *failure) {
    struct request request = options_request(options);
    struct run run = {.request = &request,
                      .command_line = options->command_line,
                      .project = &options->gate.project};
    bool is_ready = stop_catch_signals(failure) && run_prepare(&run, failure);
    struct outputs *outputs = is_ready ? outputs_open(options, failure) : NULL;
    AUTO(report) report = {0};
    enum outcome outcome = OUTCOME_DONE;
    if (outputs != NULL && run.plan.count == 0) {
        message_note("shard %" PRIu64 "/%" PRIu64 " has no workload", request.shard.index,
                     request.shard.count);
        outputs_write_empty(outputs, failure);
    } else if (outputs != NULL) {
        run_measure(&run, (struct run_listener){outputs, outputs_save}, &report, failure);
        outputs_write(outputs, (struct results){.report = &report}, failure);
        // An earlier failure stays, being at least as grave.
        outcome = run_outcome(&report, failure);
    }
    outputs_close(outputs);
    run_free(&run);
    return outcome_graver(outcome, failure->outcome);
}
