#include "bench/cli/commands/commands.h"

#include "bench/cli/output/outputs.h"
#include "bench/contestants/compile.h"
#include "bench/engine/plan.h"
#include "bench/os/stop.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A hunt starts many processes and may well have a brute force for its reference.
enum { DEFAULT_HUNT_N = 100 };

// What is wrong with the options, or NULL.
static const char *find_mistake(const struct options *options, bool is_check) {
    const struct task_programs *task = &options->task;
    const struct workload_request *workload = &options->workload;
    const struct selection *selection = &options->selection;
    if (selection->contestant_count == 0) {
        return "there is nothing to run: give --program or --cmd, or else --problem";
    }
    if (task->generator == NULL) {
        return options->check.cases_folder == NULL && workload->inputs.count == 0
                   ? is_check ? "there are no cases: give --gen or --cases"
                              : "there are no cases: give --gen or --input"
               : options->check.n.most != 0 ? "--n needs --gen"
                                            : NULL;
    }
    if (is_check && task->reference == NULL && task->checker == NULL) {
        return "--gen needs --ref or --checker, to tell right answers from wrong ones";
    }
    return (workload->n.count > 0 || options->check.n.most != 0) &&
                   strstr(task->generator, "{n}") == NULL
               ? "--n has no effect, since there is no {n} in --gen"
               : NULL;
}

// If the command starts with a source file, it becomes one that runs the compiled program.
static bool compile(const char *option, const char **command, const struct selection *selection,
                    struct contestant_set *set, struct failure *failure) {
    size_t length = strcspn(*command, " \t\n");
    char *source = xasprintf("%.*s", (int)length, *command);
    enum language language = language_of(source);
    bool is_script =
        language == LANGUAGE_PYTHON && strchr(source, '/') != NULL && access(source, X_OK) == 0;
    bool ok = true;
    if (language != LANGUAGE_NONE && !is_script && access(source, F_OK) == 0) {
        struct contestant_spec spec = {CONTESTANT_COMMAND, source, .is_source = true,
                                       .arguments = *command + length};
        ok = contestant_set_add(set, selection_complete(selection, spec), failure);
        const struct contestant *added = ok ? set->items[set->count - 1] : NULL;
        ok =
            ok && (added->spec.refusal == NULL || fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s %s",
                                                            option, source, added->spec.refusal));
        *command = ok ? added->spec.line : NULL;
    }
    free(source);
    return ok;
}

bool task_open(struct options *options, bool is_check, struct text_task *task,
               struct contestant_set *set, struct failure *failure) {
    const char *mistake = find_mistake(options, is_check), *generator = options->task.generator;
    if (mistake != NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s", mistake);
    }
    if (generator != NULL && strstr(generator, "{seed}") == NULL) {
        message_note("there is no {seed} in --gen, so the cases may repeat");
    }
    *task = (struct text_task){.asked = options->task,
                               .programs = options->task,
                               .seconds = options->selection.limits.seconds,
                               .needs_answers = is_check};
    const char *const names[] = {"--gen", "--ref", "--checker"};
    const char **commands[] = {&task->programs.generator, &task->programs.reference,
                               &task->programs.checker};
    bool ok = stop_catch_signals(failure);
    for (size_t i = 0; ok && i < COUNT_OF(names); i++) {
        ok = *commands[i] == NULL ||
             compile(names[i], commands[i], &options->selection, set, failure);
    }
    task_init(task);
    if (is_check) {
        task->problem.default_n = generator && strstr(generator, "{n}") ? DEFAULT_HUNT_N : 1;
    }
    options->workload.problem = &task->problem;
    return ok;
}
