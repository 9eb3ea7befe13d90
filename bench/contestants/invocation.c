#include "bench/contestants/kinds.h"

#include "bench/contestants/valgrind.h"
#include "bench/os/files.h"

#include <string.h>
#include <sys/param.h>

enum { START_UP_RUNS = 20 };
// What is left of a cost, at least, when the shell's start-up is taken off.
static const double LEAST_SHARE = 0.1;
// Other threads and processes that did less of the work than this are only housekeeping.
static const double THREADED_SHARE = 0.1;

static const char PLAIN[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 _-+=.,:/@%";

// An assignment and most of the shell's own commands are no programs.
static bool starts_with_program(const char *command) {
    struct path program = path_format("%.*s", (int)strcspn(command, " "), command);
    return strspn(program.text, PLAIN) == strlen(program.text) && !strchr(program.text, '=') &&
           (strchr(program.text, '/') != NULL || program_exists(program.text));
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
    const char *start = program[0] == '/' ? "" : folder != NULL ? folder : ".";
    return strchr(program, '/') == NULL || program_is_at(path_format("%s/%s", start, program).text);
}

// Sets the invocation's `argv`, and returns whether that starts the shell. A program that is
// missing is left to the shell, which says so in the usual words.
static bool split(struct invocation *invocation, struct arena **arena) {
    const char *command = invocation->command;
    if (!invocation->needs_shell && shell_is_simple(command)) {
        const char **words = arena_allocate(arena, strlen(command) + 1, sizeof *words);
        char *rest = arena_printf(arena, "%s", command);
        for (size_t i = 0; (words[i] = strtok_r(rest, " ", &rest)) != NULL;) {
            i++;
        }
        invocation->spec.argv = words;
        if (words[0] != NULL && can_execute(invocation->spec.folder, words[0])) {
            return false;
        }
    }
    const char *script =
        is_one_program(command) ? arena_printf(arena, "exec %s", command) : command;
    invocation->spec.argv = words_join(arena, NULL, 0, SHELL_WORDS(script));
    return true;
}

// All commands get the same figure, so that an error in it cannot favour one. It is the least of
// some runs, so that too much is never taken off.
static bool start_up_ns(double *ns, struct failure *failure) {
    static _Atomic double known = INFINITY;
    bool ok = true;
    *ns = known;
    for (int runs = isinf(*ns) ? START_UP_RUNS : 0; ok && runs > 0; runs--) {
        AUTO(process_result) result = {0};
        ok = process_run(&(struct process_spec){.argv = SHELL_WORDS("")}, NULL, &result, failure);
        *ns = ok ? fmin(*ns, result.wall_ns - result.queued_ns) : *ns;
    }
    known = *ns;
    return ok;
}

static bool start_up_instructions(double *instructions, struct failure *failure) {
    static double known;
    AUTO(profile) profile = {0};
    AUTO(process_result) result = {0};
    bool ok = known > 0 ||
              valgrind_profile(&(struct process_spec){.argv = SHELL_WORDS("")}, PROFILE_WHOLE,
                               (struct limits){0}, &profile, &result, failure);
    *instructions = known += profile.total;
    return ok;
}

static double without(double cost, double start_up) {
    return fmax(cost - start_up, LEAST_SHARE * fmin(cost, start_up));
}

static bool exits_well(const struct task *task, const struct process_result *result) {
    const bool *listed = task->limits.ok_exits;
    return process_succeeded(result) ||
           (result->end == PROCESS_EXITED && listed != NULL && listed[result->code]);
}

struct attempt attempt_of_runs(void) {
    struct attempt attempt = attempt_blank();
    attempt.wall_ns = attempt.cpu_ns = attempt.wait_ns = 0;
    return attempt;
}

bool invocation_check_finished(const char *command, const struct process_result *result,
                               struct failure *failure) {
    return result->left_running[0] == '\0' ||
           fail_with(failure, OUTCOME_BAD_INPUT,
                     "'%s' ends while its process %s is still at work; %s", command,
                     result->left_running,
                     strstr(command, "&>") != NULL
                         ? "to /bin/sh, &> starts it in the background, so write >FILE 2>&1"
                         : "have the command wait for it, or stop it");
}

bool invocation_run(struct invocation invocation, const struct task *task, struct attempt *attempt,
                    struct process_result *result, struct failure *failure) {
    AUTO(arena) *arena = NULL;
    const struct process_limits limits = task_limits(task, task->limits.seconds);
    double start_up = 0;
    *result = (struct process_result){0};
    bool ran = (!split(&invocation, &arena) || !task->subtracts_shell ||
                start_up_ns(&start_up, failure)) &&
               process_run(&invocation.spec, &limits, result, failure);
    if (!ran || !invocation_check_finished(invocation.command, result, failure)) {
        return false;
    }
    if (!exits_well(task, result)) {
        attempt_fail(attempt, "", result);
    }
    attempt->output_bytes = (int64_t)result->output_bytes;
    attempt->system_ns +=
        without(result->cpu_ns, start_up) * result->system_ns / fmax(result->cpu_ns, 1);
    attempt->wall_ns += without(result->wall_ns - result->queued_ns, start_up) + result->queued_ns;
    attempt->wait_ns += result->queued_ns;
    attempt->cpu_ns += without(result->cpu_ns, start_up);
    attempt->slowest_ns = fmax(attempt->slowest_ns, result->wall_ns);
    attempt->used_threads |= result->first_thread_ns < (1 - THREADED_SHARE) * result->cpu_ns;
    attempt->memory_bytes = MAX(attempt->memory_bytes, (int64_t)result->peak_memory_bytes);
    return true;
}

void attempt_divide(struct attempt *attempt, uint64_t passes) {
    attempt->wall_ns /= (double)passes;
    attempt->cpu_ns /= (double)passes;
    attempt->system_ns /= (double)passes;
    attempt->wait_ns /= (double)passes;
}

bool invocation_count(struct invocation invocation, const struct task *task,
                      struct attempt *attempt, struct failure *failure) {
    AUTO(arena) *arena = NULL;
    bool uses_shell = split(&invocation, &arena);
    struct profile *profile = task->profile;
    AUTO(process_result) result = {0};
    double start_up = 0;
    bool ok =
        (!uses_shell || start_up_instructions(&start_up, failure)) &&
        valgrind_profile(&invocation.spec, PROFILE_WHOLE, task->limits, profile, &result, failure);
    attempt->counts.instructions = (int64_t)without(profile->total, start_up);
    attempt->answer_hash = result.output_digest;
    attempt->output_bytes = (int64_t)result.output_bytes;
    if (ok && !exits_well(task, &result)) {
        attempt_fail(attempt, "under Valgrind: ", &result);
    } else if (ok && attempt->counts.instructions == 0) {
        attempt_set_status(attempt, ROW_SKIPPED, "Valgrind counted no instructions");
    }
    return ok;
}
