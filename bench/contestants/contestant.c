#include "bench/contestants/contestant.h"

#include "bench/base/text.h"
#include "bench/contestants/compile.h"
#include "bench/os/process.h"

#include <stdio.h>

struct process_limits task_limits(const struct task *task, double seconds) {
    bool ends_sooner = task->seconds_left > 0 && (seconds == 0 || task->seconds_left < seconds);
    return (struct process_limits){ends_sooner ? task->seconds_left : seconds,
                                   task->limits.memory_bytes};
}

void attempt_fail(struct attempt *attempt, const char *before,
                  const struct process_result *result) {
    struct buffer cause = {0};
    process_describe(result, &cause);
    attempt->status = result->end == PROCESS_TIMED_OUT ? ROW_TIMEOUT : ROW_CRASHED;
    attempt->out_of_memory = result->end == PROCESS_OUT_OF_MEMORY;
    snprintf(attempt->detail, sizeof attempt->detail, "%s%s%s", before, buffer_text(&cause),
             result->end == PROCESS_TIMED_OUT ? "; --time-limit raises it" : "");
    buffer_free(&cause);
}

void contestant_write_options(const struct contestant_spec *spec, struct buffer *out) {
    if (spec->kind == CONTESTANT_PEER) {
        buffer_puts(out, " --peers");
    } else if (spec->kind == CONTESTANT_COMMAND) {
        escape_option(out, spec->is_source ? "--program" : "--cmd", spec->source);
    } else if (spec->kind == CONTESTANT_PLUGIN) {
        escape_option(out, "--plugin", spec->source);
    }
    if (spec->kind == CONTESTANT_PLUGIN || spec->kind == CONTESTANT_PROBLEM ||
        (spec->is_source && language_of(spec->source) == LANGUAGE_C_OR_CXX)) {
        escape_option(out, "--cc", spec->compiler);
        escape_option(out, "--cflags", spec->flags);
        escape_option(out, "--ldflags", spec->link_flags);
    }
}
