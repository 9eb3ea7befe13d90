// The problems that a user brings: a file, or a task made of programs and stored cases.
#include "bench/cli/commands/commands.h"
#include "bench/contestants/compile.h"
#include "bench/contestants/set.h"
#include "bench/engine/plan.h"
#include "bench/os/stop.h"

#include <string.h>
#include <unistd.h>

static bool problem_file_open(struct options *options, struct contestant_set *set,
                              struct failure *failure) {
    const struct selection *selection = &options->selection;
    // Its libraries may exist only once the sides are built, and then the head's copy is loaded.
    if (options->gate.project.build != NULL) {
        return true;
    }
    set->time_limit = selection->limits.seconds;
    set->memory_limit = selection->limits.memory_bytes;
    struct contestant_spec spec = {.kind = CONTESTANT_PROBLEM,
                                   .source = options->workload.problem_file};
    bool opened = stop_catch_signals(failure) &&
                  contestant_set_add(set, selection_complete(selection, spec), failure);
    options->workload.problem = opened ? set->items[0]->catalog->problem : NULL;
    return opened;
}

// The digest of a small case made in a new process, or 0. Taken before and after a command, it
// exposes a generator that is seeded from the clock or the process id.
static uint64_t problem_file_digest(const struct options *options) {
    enum { CHEAP_N = 16 };
    const struct problem *problem = options->workload.problem;
    if (options->workload.problem_file == NULL || problem == NULL) {
        return 0;
    }
    contestant_close(problem_host_contestant(problem));
    return recipe_case_digest(problem, problem->default_n < CHEAP_N ? problem->default_n : CHEAP_N);
}

// A hunt starts many processes and may well have a brute force for its reference.
enum { DEFAULT_HUNT_N = 100 };

// What is wrong with the options, or NULL.
static const char *find_mistake(const struct options *options) {
    bool is_check = options->command == COMMAND_CHECK;
    const char *generator = options->task.generator;
    if (options->selection.contestant_count == 0) {
        return "there is nothing to run: give --program or --cmd, or else --problem";
    }
    if (!first_given(options, "gen cases input")) {
        return is_check ? "there are no cases: give --gen or --cases"
                        : "there are no cases: give --gen or --input";
    }
    if (is_check && generator != NULL && !first_given(options, "ref checker")) {
        return "--gen needs --ref or --checker, to tell right answers from wrong ones";
    }
    bool ignores_n = first_given(options, "n") && (generator == NULL || !strstr(generator, "{n}"));
    return ignores_n ? "--n needs --gen, and has no effect if there is no {n} in --gen" : NULL;
}

// If the command starts with a source file, it becomes one that runs the compiled program.
static bool compile(const char *option, const char **command, struct options *options,
                    struct contestant_set *set, struct failure *failure) {
    const char *line = *command != NULL ? *command : "";
    size_t length = strcspn(line, " \t\n");
    const char *source = arena_printf(&options->arena, "%.*s", (int)length, line);
    enum language language = language_of(source);
    bool is_script =
        language == LANGUAGE_PYTHON && strchr(source, '/') != NULL && access(source, X_OK) == 0;
    if (language == LANGUAGE_NONE || is_script || access(source, F_OK) != 0) {
        return true;
    }
    struct contestant_spec spec = {CONTESTANT_COMMAND, source, .is_source = true,
                                   .arguments = line + length};
    if (!contestant_set_add(set, selection_complete(&options->selection, spec), failure)) {
        return false;
    }
    spec = set->items[set->count - 1]->spec;
    *command = spec.line;
    return spec.refusal == NULL ||
           fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s %s", option, source, spec.refusal);
}

// Makes `task` of --gen, --ref, --checker and stored cases.
static bool task_open(struct options *options, struct text_task *task, struct contestant_set *set,
                      struct failure *failure) {
    const char *mistake = find_mistake(options), *generator = options->task.generator;
    if (mistake != NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s", mistake);
    }
    if (generator != NULL && strstr(generator, "{seed}") == NULL) {
        message_note("there is no {seed} in --gen, so the cases may repeat");
    }
    *task = (struct text_task){.asked = options->task,
                               .programs = options->task,
                               .seconds = options->selection.limits.seconds,
                               .needs_answers = options->command == COMMAND_CHECK};
    bool ok = stop_catch_signals(failure) &&
              compile("--gen", &task->programs.generator, options, set, failure) &&
              compile("--ref", &task->programs.reference, options, set, failure) &&
              compile("--checker", &task->programs.checker, options, set, failure);
    task_init(task);
    if (options->command == COMMAND_CHECK) {
        task->problem.default_n = generator && strstr(generator, "{n}") ? DEFAULT_HUNT_N : 1;
    }
    options->workload.problem = &task->problem;
    return ok;
}

enum outcome run_with_problem(command_function *command, struct options *options,
                              struct failure *failure) {
    const char *file = options->workload.problem_file;
    AUTO(contestant_set) set = {.observer = progress_start()};
    struct text_task task;
    bool is_ready = (file == NULL || problem_file_open(options, &set, failure)) &&
                    (!options->has_task || task_open(options, &task, &set, failure));
    set.observer = NULL;
    uint64_t digest = is_ready ? problem_file_digest(options) : 0;
    enum outcome outcome = is_ready ? command(options, failure) : failure->outcome;
    uint64_t again = digest != 0 && stop_signal() == 0 ? problem_file_digest(options) : 0;
    if (again != 0 && again != digest) {
        fail_with(failure, OUTCOME_BAD_INPUT,
                  "%s: sizes() or the generator does not repeat: one recipe gave another input at "
                  "the end than at the start; draw every random number from "
                  "kr_random(recipe->seed, index)",
                  file);
    }
    return outcome;
}
