// bench gen: cases as text, in the judge's form.
#include "bench/cli/commands/commands.h"
#include "bench/engine/plan.h"
#include "bench/os/machine.h"
#include "bench/os/output_file.h"
#include "bench/os/stop.h"

enum { WRITE_BYTES = 64 * 1024 };

// A header needs the number of rows, so a file is read whole before it is written again.
static bool rewrite(const struct workload *workload, const struct options *options,
                    struct output_file *file, struct failure *failure) {
    AUTO(batch) batch = {0};
    AUTO(buffer) text = {0};
    bool ok = batch_read(workload->problem, workload->input, &options->workload.reading,
                         options->selection.limits.memory_bytes, &batch, progress_start(), failure);
    for (size_t i = 0; ok && i < batch.cases; i++) {
        case_write(&batch, i, &text);
        if (text.length >= WRITE_BYTES || i + 1 == batch.cases) {
            ok = stop_check(failure) && output_write(file, text.data, text.length, failure);
            buffer_truncate(&text, 0);
        }
    }
    return ok;
}

enum outcome command_gen(struct options *options, struct failure *failure) {
    struct workload_request request = options->workload;
    request.batch = request.batch != 0 ? request.batch : 1;
    // Generated cases are never held, so no size is too large for memory.
    const struct selection unlimited = {.limits.memory_bytes = 0};
    AUTO(plan) plan = {0};
    struct output_file *file = NULL;
    bool ok =
        plan_workloads(&(struct request){.workload = &request, .selection = &unlimited}, NULL, 0,
                       &plan, failure) &&
        output_open(options->output.cases != NULL ? options->output.cases : "-", &file, failure);
    // A stop must not leave a half-written file behind; into a pipe it may end bench at once.
    ok = ok && (output_target(file) == NULL || stop_catch_signals(failure));
    for (size_t i = 0; ok && i < plan.count; i++) {
        const struct workload *workload = &plan.workloads[i];
        ok = workload->input != NULL ? rewrite(workload, options, file, failure)
                                     : stream_generate(workload->problem, &workload->recipe,
                                                       machine_threads(), file, failure);
    }
    if (ok) {
        output_commit(file, failure);
    }
    output_close(file);
    return failure->outcome;
}
