#include "bench/contestants/kinds.h"

#include "bench/results/comparison.h"

#include <string.h>

struct shell {
    struct contestant contestant;
    struct buffer output;
    regex_t pattern;
    struct figures figures; // of the last run
};

// Some programs do less work when they see that their output goes nowhere, so it goes to a pipe.
static struct invocation invocation_of(const struct contestant *self, const struct task *task) {
    const struct program_spec *program = self->spec.program;
    const struct catalog_item *item = catalog_find(self->catalog, NULL, task->entry.variant);
    return (struct invocation){program->commands[item - self->catalog->items].source,
                               program->needs_shell,
                               {.folder = program->folder,
                                .input = program->input != NULL ? program->input->data : NULL,
                                .input_size = program->input != NULL ? program->input->length : 0,
                                .output_limit = program->figure != NULL ? SHELL_OUTPUT_KEPT : 1,
                                .digests_output = true,
                                .trace = task->trace}};
}

// Leaves the attempt ok if the command may run.
static bool prepare(const struct contestant *self, const struct task *task, struct attempt *attempt,
                    struct failure *failure) {
    const struct program_spec *program = self->spec.program;
    if (program->prepare == NULL) {
        return true;
    }
    bool is_sampled = task->trace != NULL && task->trace->kind != TRACE_FILES;
    const struct process_spec spec = {.argv = SHELL_WORDS(program->prepare),
                                      .folder = program->folder,
                                      .discards_output = true,
                                      .trace = is_sampled ? NULL : task->trace};
    const struct process_limits limits = task_limits(task, task->limits.seconds);
    AUTO(process_result) result = {0};
    bool ok = process_run(&spec, &limits, &result, failure) &&
              invocation_check_finished(program->prepare, &result, failure);
    if (ok && !process_succeeded(&result)) {
        attempt_fail(attempt, "--prepare ", &result);
    }
    return ok;
}

// A warm-up that fails is passed over, since the run that counts will tell.
static bool get_ready(const struct contestant *self, const struct task *task,
                      struct attempt *attempt, struct failure *failure) {
    struct attempt ignored = attempt_of_runs();
    AUTO(process_result) result = {0};
    bool ok = !task->warms_up ||
              (prepare(self, task, &ignored, failure) &&
               invocation_run(invocation_of(self, task), task, &ignored, &result, failure));
    return ok && prepare(self, task, attempt, failure);
}

static void read_figures(struct shell *shell, const struct process_result *result,
                         struct attempt *attempt) {
    struct figures *figures = &shell->figures;
    AUTO(buffer) reason = {0};
    figures_free(figures);
    if (result->output.length == SHELL_OUTPUT_KEPT || result->errors.length == SHELL_OUTPUT_KEPT) {
        buffer_puts(&reason, "it prints more than the 1 MiB in which --figure looks");
    } else if (figures_read(&shell->pattern, &result->output, figures, &reason) &&
               figures_read(&shell->pattern, &result->errors, figures, &reason) &&
               figures->count == 0) {
        buffer_puts(&reason, "--figure matches nothing that it prints");
    }
    for (size_t i = 0; shell->contestant.spec.program->figure_is_rate && i < figures->count; i++) {
        figures->items[i].value = 1 / figures->items[i].value;
    }
    attempt->figures = figures;
    if (reason.length > 0) {
        attempt_set_status(attempt, ROW_CRASHED, "%s", reason.data);
    }
}

static bool run_once(struct contestant *self, struct invocation invocation, const struct task *task,
                     struct attempt *attempt, struct process_result *result,
                     struct failure *failure) {
    *result = (struct process_result){0};
    bool ok =
        get_ready(self, task, attempt, failure) &&
        (attempt->status != ROW_OK || invocation_run(invocation, task, attempt, result, failure));
    attempt->answer_hash = result->output_digest;
    if (ok && attempt->status == ROW_OK && self->spec.program->figure != NULL) {
        read_figures((struct shell *)self, result, attempt);
    }
    return ok;
}

static bool shell_answers(struct contestant *self, const struct task *task, struct answers *answers,
                          struct attempt *attempt, struct failure *failure) {
    (void)answers;
    struct buffer *output = &((struct shell *)self)->output;
    struct invocation invocation = invocation_of(self, task);
    invocation.spec.output_limit = SHELL_OUTPUT_KEPT;
    struct process_result result;
    *attempt = attempt_of_runs();
    bool ok = run_once(self, invocation, task, attempt, &result, failure);
    const struct program_spec *program = self->spec.program;
    const char *advice = figures_advice(buffer_text(&result.output), buffer_text(&result.errors));
    if (ok && advice != NULL && program->figure == NULL && !program->is_untimed) {
        ok = fail_with(failure, OUTCOME_BAD_INPUT,
                       "the time of '%s' means nothing, since it uses %s", invocation.command,
                       advice);
    }
    buffer_free(output);
    *output = result.output;
    attempt->output = output;
    attempt->resident_bytes = attempt->memory_bytes;
    buffer_free(&result.errors);
    return ok;
}

static bool shell_sample(struct contestant *self, const struct task *task, uint64_t passes,
                         struct attempt *attempt, struct failure *failure) {
    *attempt = attempt_of_runs();
    bool ok = true;
    for (uint64_t pass = 0; ok && attempt->status == ROW_OK && pass < passes; pass++) {
        AUTO(process_result) result = {0};
        ok = run_once(self, invocation_of(self, task), task, attempt, &result, failure);
    }
    attempt_divide(attempt, passes);
    return ok;
}

static bool shell_count(struct contestant *self, const struct task *task, struct attempt *attempt,
                        struct failure *failure) {
    *attempt = attempt_blank();
    return get_ready(self, task, attempt, failure) &&
           (attempt->status != ROW_OK ||
            invocation_count(invocation_of(self, task), task, attempt, failure));
}

static void shell_release(struct contestant *self) {
    struct shell *shell = (struct shell *)self;
    regfree(&shell->pattern);
    figures_free(&shell->figures);
    buffer_free(&shell->output);
}

bool shell_create(const struct contestant_spec *spec, struct catalog *catalog,
                  struct contestant **contestant, struct failure *failure) {
    static const struct contestant_type type = {.answers = shell_answers,
                                                .sample = shell_sample,
                                                .count = shell_count,
                                                .release = shell_release,
                                                .starts_each_pass = true,
                                                .memory_slack_bytes = MEMORY_SLACK_BYTES};
    for (size_t i = 0; i < spec->program->command_count; i++) {
        const struct contestant_spec *command = &spec->program->commands[i];
        const char *name = command->name != NULL ? command->name : command->source;
        if (command->source[strspn(command->source, " \t\n")] == '\0') {
            return fail_with(failure, OUTCOME_BAD_INPUT, "a command is empty");
        }
        if (catalog_find(catalog, NULL, name) != NULL) {
            return fail_with(failure, OUTCOME_BAD_INPUT, "two commands are called '%s'", name);
        }
        catalog_add(catalog, NULL, name, false);
    }
    struct shell *shell = xcalloc(1, sizeof *shell);
    shell->contestant = (struct contestant){&type, *spec, catalog};
    *contestant = &shell->contestant;
    return spec->program->figure == NULL ||
           figures_compile(spec->program->figure, &shell->pattern, failure);
}
