#include "bench/contestants/kinds.h"

#include "bench/contestants/compile.h"
#include "bench/os/files.h"

#include <string.h>

static bool fail_to_start(const char *command, const char *why, struct failure *failure) {
    return fail_with(failure, OUTCOME_BAD_INPUT,
                     "--cmd %s: %s. Name a program in this folder as ./NAME, give a source file to "
                     "--program, and give a script its interpreter, as in --cmd 'python3 mine.py'",
                     command, why);
}

// The refusal of the shell, or of a wrapper such as env, is the user's mistake and not a crash.
static bool check_started(const char *command, const struct process_result *result,
                          struct failure *failure) {
    enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127 };
    const char *errors = buffer_text(&result->errors);
    const char *colon = errors + strcspn(errors, ": \n");
    if (result->end != PROCESS_EXITED || strncmp(colon, ": ", 2) != 0 ||
        result->output.length > 0 ||
        (result->code != CANNOT_EXECUTE && result->code != NOT_FOUND)) {
        return true;
    }
    return fail_to_start(command, phrase_of("%.*s", (int)strcspn(errors, "\n"), errors).text,
                         failure);
}

static void write_line(const struct contestant *self, const struct task *task,
                       struct buffer *line) {
    if (self->spec.line != NULL) {
        program_write_line(self->spec.line, task->limits.memory_bytes, line);
    } else if (self->spec.source != NULL) {
        buffer_puts(line, self->spec.source);
    } else {
        escape_command(line, "%s solve --problem %s", path_of_bench().text,
                       task->batch->problem->name);
    }
}

// Adds the process's times to the attempt's. A solution that is built from source may write files,
// as at a judge, so it runs in an empty folder of its own.
static bool run_case(const char *line, bool is_source, const struct task *task, size_t index,
                     struct answers *answers, struct attempt *attempt, struct failure *failure) {
    AUTO(buffer) input = {0}, complaint = {0};
    AUTO(process_result) result = {0};
    case_write(task->batch, index, &input);
    const struct process_spec spec = {.input = input.data,
                                      .input_size = input.length,
                                      .output_limit = task->batch->problem->output_limit,
                                      .large_stack = true,
                                      .private_tmpdir = is_source,
                                      .runs_in_tmpdir = is_source,
                                      .trace = task->trace};
    bool ran =
        invocation_run((struct invocation){line, false, spec}, task, attempt, &result, failure) &&
        (is_source || check_started(line, &result, failure)) &&
        (attempt->status != ROW_OK ||
         answers_read_output(task->batch, index, &result.output, answers, &complaint, failure));
    if (complaint.length > 0) {
        attempt_set_status(attempt, ROW_WRONG, "%s", complaint.data);
    }
    attempt->failed_case = attempt->status == ROW_OK ? UNKNOWN_COUNT : (int64_t)index;
    return ran;
}

static bool run_passes(const struct contestant *self, const struct task *task, uint64_t passes,
                       struct answers *answers, struct attempt *attempt, struct failure *failure) {
    *attempt = attempt_of_runs();
    if (self->spec.refusal != NULL) {
        attempt_set_status(attempt, ROW_CRASHED, "%s", self->spec.refusal);
        return true;
    }
    AUTO(buffer) line = {0};
    write_line(self, task, &line);
    bool ran = true;
    for (uint64_t pass = 0; ran && attempt->status == ROW_OK && pass < passes; pass++) {
        for (size_t i = 0; ran && attempt->status == ROW_OK && i < task->batch->cases; i++) {
            ran = run_case(line.data, self->spec.is_source, task, i, answers, attempt, failure);
        }
    }
    attempt_divide(attempt, passes);
    attempt->answer_hash = answers_hash(answers);
    return ran;
}

static bool command_answers(struct contestant *self, const struct task *task,
                            struct answers *answers, struct attempt *attempt,
                            struct failure *failure) {
    return run_passes(self, task, 1, answers, attempt, failure);
}

static bool command_sample(struct contestant *self, const struct task *task, uint64_t passes,
                           struct attempt *attempt, struct failure *failure) {
    AUTO(answers) answers = {0};
    return answers_create(task->batch, &answers, failure) &&
           run_passes(self, task, passes, &answers, attempt, failure);
}

static struct contestant *command_copy(const struct contestant *self) {
    return memcpy(xcalloc(1, sizeof *self), self, sizeof *self);
}

// The shell would take an executable file of source code for a script of its own.
static bool check_first_word(const char *command, struct failure *failure) {
    struct path word = path_format("%.*s", (int)strcspn(command, " \t\n;&|<>"), command);
    struct system_file start = system_file_read("%s", word.text);
    return !start.exists || language_of(word.text) == LANGUAGE_NONE ||
           strncmp(start.text, "#!", 2) == 0 ||
           fail_to_start(command, "that is source code, not a program", failure);
}

bool command_create(const struct contestant_spec *spec, struct catalog *catalog,
                    struct contestant **contestant, struct failure *failure) {
    static const struct contestant_type type = {.answers = command_answers,
                                                .sample = command_sample,
                                                .copy = command_copy,
                                                .starts_each_pass = true};
    catalog_add(catalog, NULL, "", false);
    *contestant = command_copy(&(struct contestant){&type, *spec, catalog});
    return spec->kind == CONTESTANT_SOLVE || spec->is_source ||
           check_first_word(spec->source, failure);
}
