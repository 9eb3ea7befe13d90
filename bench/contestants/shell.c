#include "bench/contestants/shell.h"

#include "bench/contestants/valgrind.h"
#include "bench/os/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OUTPUT_KEPT = 1 << 20, LONGEST_SIMPLE = 1024, START_UP_RUNS = 20 };
// What is left of a cost, at least, when the shell's start-up is taken off.
static const double LEAST_SHARE = 0.1;
// Other threads and processes that did less of the work than this are only housekeeping.
static const double THREADED_SHARE = 0.1;

#define SHELL_WORDS(command)                                                                       \
    { "/bin/sh", "-c", "--", (command), NULL }

struct shell {
    struct contestant contestant;
    struct buffer output;
};

// A command, ready to start.
struct invocation {
    char words[sizeof "exec " + LONGEST_SIMPLE];
    const char *argv[LONGEST_SIMPLE / 2 + 1];
    bool uses_shell;
    struct process_spec spec;
};

static const char PLAIN[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 _-+=.,:/@%";

// An assignment and most of the shell's own commands are no programs.
static bool starts_with_program(const char *command) {
    char program[LONGEST_SIMPLE];
    snprintf(program, sizeof program, "%.*s", (int)strcspn(command, " "), command);
    return strlen(command) < LONGEST_SIMPLE && strspn(program, PLAIN) == strlen(program) &&
           strchr(program, '=') == NULL &&
           (strchr(program, '/') != NULL || program_exists(program));
}

bool shell_is_simple(const char *command) {
    return strspn(command, PLAIN) == strlen(command) && starts_with_program(command);
}

// Such a program can take the shell's place, where its threads and its waits for a CPU are seen.
static bool is_one_program(const char *command) {
    for (const char *at = command; (at = strpbrk(at, ";|&(`\n")) != NULL; at++) {
        if (*at != '&' || at == command || at[-1] != '>') {
            return false;
        }
    }
    return starts_with_program(command);
}

static bool can_execute(const char *folder, const char *program) {
    char path[PATH_MAX];
    if (strchr(program, '/') == NULL) {
        return true;
    }
    bool is_as_given = program[0] == '/' || folder == NULL;
    return (is_as_given || path_join(path, folder, program, &(struct failure){0})) &&
           program_is_at(is_as_given ? program : path);
}

static const char *command_of(const struct contestant *self, const struct task *task) {
    size_t index =
        (size_t)(catalog_find(self->catalog, NULL, task->entry.variant) - self->catalog->items);
    return self->spec.program->commands[index].source;
}

// A program that is missing is left to the shell, which says so in the usual words.
static void invocation_fill(const struct contestant *self, const struct task *task,
                            struct invocation *call) {
    const struct program_spec *program = self->spec.program;
    const char *command = command_of(self, task);
    *call = (struct invocation){
        .spec = {.argv = call->argv, .folder = program->folder, .discards_output = true}};
    call->uses_shell = program->needs_shell || !shell_is_simple(command);
    if (!call->uses_shell) {
        snprintf(call->words, sizeof call->words, "%s", command);
        char *rest = NULL;
        for (size_t i = 0; (call->argv[i] = strtok_r(i == 0 ? call->words : NULL, " ", &rest));) {
            i++;
        }
        call->uses_shell = call->argv[0] == NULL || !can_execute(program->folder, call->argv[0]);
    }
    if (call->uses_shell) {
        snprintf(call->words, sizeof call->words, "exec %s", command);
        const char *argv[] = SHELL_WORDS(is_one_program(command) ? call->words : command);
        memcpy(call->argv, argv, sizeof argv);
    }
}

// Both sides get the same figures, so that an error in them cannot favour one. The time is the
// least of some runs, so that too much is never taken off.
static bool start_up_ns(double *ns, struct failure *failure) {
    static double least = INFINITY;
    const struct process_spec spec = {.argv = (const char *const[])SHELL_WORDS("")};
    bool ok = true;
    for (int runs = isinf(least) ? START_UP_RUNS : 0; ok && runs > 0; runs--) {
        struct process_result result;
        ok = process_run(&spec, NULL, &result, failure);
        least = ok ? fmin(least, result.wall_ns - result.queued_ns) : least;
        process_result_free(&result);
    }
    *ns = least;
    return ok;
}

static bool start_up_instructions(double *instructions, struct failure *failure) {
    static double count;
    const struct process_spec spec = {.argv = (const char *const[])SHELL_WORDS("")};
    struct profile profile = {0};
    struct process_result result = {0};
    bool ok = count > 0 || valgrind_profile(&spec, PROFILE_WHOLE, (struct limits){0}, &profile,
                                            &result, failure);
    *instructions = count += profile.instructions;
    profile_free(&profile);
    process_result_free(&result);
    return ok;
}

static double without(double cost, double start_up) {
    return fmax(cost - start_up, LEAST_SHARE * fmin(cost, start_up));
}

// Sets the attempt's status from how the process ended.
static void judge(const char *prefix, const struct process_result *result,
                  struct attempt *attempt) {
    if (!process_succeeded(result)) {
        attempt_fail(attempt, prefix, result,
                     result->end == PROCESS_TIMED_OUT ? "; --time-limit raises it" : "");
    }
}

static struct process_limits limits_of(const struct task *task) {
    bool ends_sooner = task->seconds_left > 0 && task->seconds_left < task->limits.seconds;
    return (struct process_limits){ends_sooner ? task->seconds_left : task->limits.seconds,
                                   task->limits.memory_bytes};
}

static bool prepare(const struct contestant *self, const struct task *task, struct attempt *attempt,
                    struct failure *failure) {
    const struct program_spec *program = self->spec.program;
    if (program->prepare == NULL) {
        return true;
    }
    const struct process_spec spec = {.argv = (const char *const[])SHELL_WORDS(program->prepare),
                                      .folder = program->folder,
                                      .discards_output = true};
    const struct process_limits limits = limits_of(task);
    struct process_result result;
    bool ok = process_run(&spec, &limits, &result, failure);
    if (ok) {
        judge("--prepare ", &result, attempt);
    }
    process_result_free(&result);
    return ok;
}

// Adds the run's times to the attempt's. `output` gets the start of what it prints, unless NULL.
static bool run_once(const struct contestant *self, const struct task *task, struct buffer *output,
                     struct attempt *attempt, struct failure *failure) {
    if (!prepare(self, task, attempt, failure) || attempt->status != ROW_OK) {
        return attempt->status != ROW_OK;
    }
    struct invocation call;
    invocation_fill(self, task, &call);
    call.spec.discards_output = output == NULL;
    call.spec.digests_output = output != NULL;
    call.spec.output_limit = output != NULL ? OUTPUT_KEPT : 0;
    const struct process_limits limits = limits_of(task);
    struct process_result result = {0};
    double start_up = 0;
    bool ok = (!call.uses_shell || start_up_ns(&start_up, failure)) &&
              process_run(&call.spec, &limits, &result, failure);
    if (ok) {
        judge("", &result, attempt);
        attempt->wall_ns += without(result.wall_ns - result.queued_ns, start_up) + result.queued_ns;
        attempt->wait_ns += result.queued_ns;
        attempt->cpu_ns += without(result.cpu_ns, start_up);
        attempt->used_threads |= result.first_thread_ns < (1 - THREADED_SHARE) * result.cpu_ns;
        attempt->resident_bytes = (int64_t)result.peak_memory_bytes;
        attempt->answer_hash = result.output_digest;
    }
    if (output != NULL) {
        buffer_free(output);
        *output = result.output;
        result.output = (struct buffer){0};
    }
    process_result_free(&result);
    return ok;
}

static bool run_passes(const struct contestant *self, const struct task *task, uint64_t passes,
                       struct buffer *output, struct attempt *attempt, struct failure *failure) {
    *attempt = attempt_blank();
    attempt->wall_ns = attempt->cpu_ns = attempt->wait_ns = 0;
    bool ok = true;
    for (uint64_t pass = 0; ok && attempt->status == ROW_OK && pass < passes; pass++) {
        ok = run_once(self, task, output, attempt, failure);
    }
    attempt->wall_ns /= (double)passes;
    attempt->cpu_ns /= (double)passes;
    attempt->wait_ns /= (double)passes;
    return ok;
}

static bool shell_answers(struct contestant *self, const struct task *task, struct answers *answers,
                          struct attempt *attempt, struct failure *failure) {
    (void)answers;
    return run_passes(self, task, 1, &((struct shell *)self)->output, attempt, failure);
}

static bool shell_sample(struct contestant *self, const struct task *task, uint64_t passes,
                         struct attempt *attempt, struct failure *failure) {
    return run_passes(self, task, passes, NULL, attempt, failure);
}

static bool shell_count(struct contestant *self, const struct task *task, struct attempt *attempt,
                        struct failure *failure) {
    *attempt = attempt_blank();
    if (!prepare(self, task, attempt, failure) || attempt->status != ROW_OK) {
        return attempt->status != ROW_OK;
    }
    struct invocation call;
    invocation_fill(self, task, &call);
    // A shell that replaced itself with the last command would leave no count of its start-up.
    struct buffer script = {0};
    buffer_printf(&script, "%s\n\nexit", command_of(self, task));
    const char *argv[] = SHELL_WORDS(script.data);
    call.spec.argv = call.uses_shell ? argv : call.argv;
    struct profile own = {0}, *profile = task->profile != NULL ? task->profile : &own;
    struct process_result result = {0};
    double start_up = 0;
    bool ok = buffer_check(&script, failure) &&
              (!call.uses_shell || start_up_instructions(&start_up, failure)) &&
              valgrind_profile(&call.spec, PROFILE_WHOLE, task->limits, profile, &result, failure);
    if (ok) {
        judge("under Valgrind: ", &result, attempt);
        attempt->counts.instructions = (int64_t)without(profile->instructions, start_up);
    }
    if (ok && attempt->status == ROW_OK && attempt->counts.instructions == 0) {
        attempt->status = ROW_SKIPPED;
        snprintf(attempt->detail, sizeof attempt->detail, "Valgrind counted no instructions");
    }
    process_result_free(&result);
    profile_free(&own);
    buffer_free(&script);
    return ok;
}

static void shell_destroy(struct contestant *self) {
    buffer_free(&((struct shell *)self)->output);
    free(self);
}

const struct buffer *shell_output(const struct contestant *contestant) {
    return &((const struct shell *)contestant)->output;
}

bool shell_create(const struct contestant_spec *spec, struct catalog *catalog,
                  struct contestant **contestant, struct failure *failure) {
    static const struct contestant_type type = {.answers = shell_answers,
                                                .sample = shell_sample,
                                                .count = shell_count,
                                                .destroy = shell_destroy};
    for (size_t i = 0; i < spec->program->command_count; i++) {
        const struct contestant_spec *command = &spec->program->commands[i];
        const char *name = command->name != NULL ? command->name : command->source;
        if (command->source[strspn(command->source, " \t\n")] == '\0') {
            return fail_with(failure, OUTCOME_BAD_INPUT, "a command is empty");
        }
        if (catalog_find(catalog, NULL, name) != NULL) {
            return fail_with(failure, OUTCOME_BAD_INPUT, "two commands are called '%s'", name);
        }
        if (!catalog_add(catalog, NULL, name, false, failure)) {
            return false;
        }
    }
    struct shell *shell = calloc(1, sizeof *shell);
    if (shell == NULL) {
        return fail_out_of_memory(failure);
    }
    shell->contestant = (struct contestant){&type, *spec, catalog};
    *contestant = &shell->contestant;
    return true;
}
