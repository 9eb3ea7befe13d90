#include "bench/cli/options/options.h"
#include "bench/contestants/compile.h"

#include <string.h>

// Each option excludes those beside it.
static const char *const conflicts[][2] = {
    {"csv", "no-csv"},
    {"header", "no-header"},
    {"input", "n m batch shape density"},
    {"row-labels", "no-row-labels"},
    {"xyz", "row-labels no-row-labels header"},
    {"repetitions", "precision"},
    {"problem", "gen ref checker tolerance"},
    {"checker", "tolerance"},
    {"gen", "cases input"},
    {"cases", "count"},
    {"same-output", "any-output"},
};

const char *first_given(const struct options *options, const char *names) {
    for (size_t i = 0; i < options->given.count; i++) {
        const char *name = options->given.items[i].spec->name;
        if (strstr(phrase_of(" %s ", names).text, phrase_of(" %s ", name).text) != NULL) {
            return name;
        }
    }
    return NULL;
}

// Whether --problem names a file, or a gate's sides may be such files.
static bool may_be_users_problem(const struct options *options) {
    const char *base = options->gate.base;
    return options->workload.problem_file != NULL ||
           (options->workload.problem == NULL && base != NULL &&
            plugin_form_of(base) != PLUGIN_NONE);
}

static bool check_conflicts(const struct options *options, struct failure *failure) {
    for (size_t i = 0; i < COUNT_OF(conflicts); i++) {
        const char *one = first_given(options, conflicts[i][0]);
        const char *other = first_given(options, conflicts[i][1]);
        bool cuts_slices = strcmp(conflicts[i][0], "input") == 0 && may_be_users_problem(options);
        if (one != NULL && other != NULL && !cuts_slices) {
            return fail_with(failure, OUTCOME_BAD_INPUT, "--%s and --%s cannot be used together",
                             one, other);
        }
    }
    return true;
}

// Some options are only for the built-in problems, or for cases in text.
static bool check_fit(const struct options *options, struct failure *failure) {
    const char *file = options->workload.problem_file;
    const char *misfit = first_given(options, "cmd program cases limits isa peers");
    if (file != NULL && misfit != NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "%s does not apply to %s, whose cases are buffers that its own code "
                         "makes and solves",
                         first_given(options, "cmd program") ? "a program"
                                                             : phrase_of("--%s", misfit).text,
                         file);
    }
    misfit = first_given(options, "plugin variant isa peers limits m shape density");
    return !options->has_task || misfit == NULL ||
           fail_with(failure, OUTCOME_BAD_INPUT,
                     "--%s needs --problem; without that, contestants are --program or "
                     "--cmd, and cases are text",
                     misfit);
}

// Whether the options describe a problem that is made of programs or stored cases.
static bool names_task(const struct options *options) {
    const struct task_programs *task = &options->task;
    bool has_files = options->check.cases_folder != NULL || options->workload.inputs.count > 0;
    return !first_given(options, "problem") && !options->gate.project.commands &&
           (task->generator != NULL || task->reference != NULL || task->checker != NULL ||
            (has_files && options->selection.contestant_count > 0));
}

static bool check_problem(const struct options *options, struct failure *failure) {
    enum command_id command = options->command;
    const struct option_spec *option = option_find(command, "problem");
    bool needs_one = command == COMMAND_GEN || command == COMMAND_SOLVE;
    bool is_all = first_given(options, "problem") && options->workload.problem == NULL &&
                  options->workload.problem_file == NULL;
    if (is_all && options->check.cases_folder != NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "--cases needs one --problem, not all");
    }
    if (options->has_task || options->gate.project.commands || option == NULL ||
        option->fallback != NULL || options->workload.problem != NULL ||
        (!needs_one && first_given(options, "problem"))) {
        return true;
    }
    if (options->workload.problem_file != NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "%s works on cases as text, and those of %s are buffers",
                         command_table[command].name, options->workload.problem_file);
    }
    struct known_names known = known_names("problem", NULL);
    known.count -= needs_one; // "all" is the last
    const char *for_task =
        command == COMMAND_CHECK
            ? "; or for any task, --gen or --cases"
            : "; or for any task, --gen or --input; or to race commands, --commands A B";
    return fail_with(failure, OUTCOME_BAD_INPUT, "%s needs --problem with one of: %s%s",
                     command_table[command].name, known_names_join(&known, ", ").text,
                     options->selection.contestant_count > 0 ? for_task : "");
}

// `run` races either commands or the contestants of a problem, and each has options of its own.
static bool check_race(const struct options *options, struct failure *failure) {
    static const char for_commands[] = "param prepare cwd same-output";
    static const char for_problems[] =
        "problem gen ref checker tolerance n m batch shape density seed header no-header "
        "row-labels no-row-labels xyz land shard variant isa threads peers plugin cmd program cc "
        "cflags limits";
    bool commands = options->gate.project.commands;
    const char *misfit = first_given(options, commands ? for_problems : for_commands);
    if (misfit != NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "--%s %s with --commands", misfit,
                         commands ? "does not go" : "goes");
    }
    if (!commands && options->operands.count > 0) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "unexpected argument '%s'; to race commands, add --commands",
                         options->operands.items[0]);
    }
    return !commands || (options->operands.count > 0 && options->workload.inputs.count <= 1) ||
           fail_with(failure, OUTCOME_BAD_INPUT,
                     "--commands needs commands, each in quotes, and takes at most one --input");
}

static bool check_operands(const struct options *options, struct failure *failure) {
    const struct command_spec *command = &command_table[options->command];
    const struct name_list *operands = &options->operands;
    if (operands->count > command->most_operands) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "unexpected argument '%s'\nusage: bench %s",
                         operands->items[command->most_operands], command->usage);
    }
    return operands->count >= command->least_operands ||
           fail_with(failure, OUTCOME_BAD_INPUT, "a file is missing\nusage: bench %s",
                     command->usage);
}

bool check_rules(struct options *options, struct failure *failure) {
    options->has_task = names_task(options);
    bool *ok_exits = arena_allocate(&options->arena, UINT8_MAX + 1, sizeof(bool));
    for (size_t i = 0; i < options->ok_exits.count; i++) {
        ok_exits[options->ok_exits.items[i]] = true;
    }
    options->selection.limits.ok_exits = ok_exits;
    // Variants, and the shapes of a user's problem, are known only once their files are loaded.
    const struct problem *problem = options->workload.problem;
    return (options->command != COMMAND_RUN || check_race(options, failure)) &&
           check_operands(options, failure) && check_problem(options, failure) &&
           check_conflicts(options, failure) &&
           (may_be_users_problem(options) ||
            check_known_names("--shape", "shape", &options->workload.shapes, problem, failure)) &&
           check_known_names("--isa", "instruction set", &options->selection.isas, problem,
                             failure) &&
           check_fit(options, failure);
}
