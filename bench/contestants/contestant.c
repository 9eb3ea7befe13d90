#include "bench/contestants/contestant.h"

#include "bench/contestants/compile.h"
#include "bench/os/process.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct process_limits task_limits(const struct task *task, double seconds) {
    bool ends_sooner = task->seconds_left > 0 && (seconds == 0 || task->seconds_left < seconds);
    return (struct process_limits){ends_sooner ? task->seconds_left : seconds,
                                   task->limits.memory_bytes};
}

void attempt_set_status(struct attempt *attempt, enum row_status status, const char *format, ...) {
    attempt->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(attempt->detail, sizeof attempt->detail, format, arguments);
    va_end(arguments);
}

void attempt_fail(struct attempt *attempt, const char *before,
                  const struct process_result *result) {
    bool is_late = result->end == PROCESS_TIMED_OUT;
    attempt->out_of_memory = result->end == PROCESS_OUT_OF_MEMORY;
    attempt_set_status(attempt, is_late ? ROW_TIMEOUT : ROW_CRASHED, "%s%s%s", before,
                       process_describe(result).text, is_late ? "; --time-limit raises it" : "");
}

void contestant_destroy(struct contestant *contestant) {
    contestant_close(contestant);
    if (contestant != NULL && contestant->type->release != NULL) {
        contestant->type->release(contestant);
    }
    free(contestant);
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
