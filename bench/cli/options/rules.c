#include "bench/cli/options/internal.h"

#include <string.h>

static const struct {
    const char *one, *other;
} conflicts[] = {
    {"csv", "no-csv"},
    {"header", "no-header"},
    {"input", "n"},
    {"input", "m"},
    {"input", "batch"},
    {"input", "shape"},
    {"input", "density"},
    {"row-labels", "no-row-labels"},
    {"xyz", "row-labels"},
    {"xyz", "no-row-labels"},
    {"xyz", "header"},
    {"repetitions", "precision"},
    {"problem", "gen"},
    {"problem", "ref"},
    {"problem", "checker"},
    {"problem", "tolerance"},
    {"checker", "tolerance"},
    {"gen", "cases"},
    {"gen", "input"},
    {"cases", "count"},
    {"same-output", "any-output"},
};

static bool was_given(const struct option_set *set, uint64_t given, const char *name) {
    size_t place = option_set_find(set, name);
    return place < set->count && (given >> place & 1) != 0;
}

static bool check_conflicts(const struct options *options, const struct option_set *set,
                            uint64_t given, struct failure *failure) {
    for (size_t i = 0; i < COUNT_OF(conflicts); i++) {
        bool cuts_slices = strcmp(conflicts[i].one, "input") == 0 && may_be_users_problem(options);
        if (!cuts_slices && was_given(set, given, conflicts[i].one) &&
            was_given(set, given, conflicts[i].other)) {
            return fail_with(failure, OUTCOME_BAD_INPUT, "--%s and --%s cannot be used together",
                             conflicts[i].one, conflicts[i].other);
        }
    }
    return true;
}

// Some options are only for the built-in problems, or for cases in text.
static bool check_fit(const struct options *options, const struct option_set *set, uint64_t given,
                      struct failure *failure) {
    static const char *const not_for_file[][2] = {{"cmd", "a program"}, {"program", "a program"},
                                                  {"cases", "--cases"}, {"limits", "--limits"},
                                                  {"isa", "--isa"},     {"peers", "--peers"}};
    static const char *const not_for_task[] = {"plugin", "variant", "isa",   "peers",
                                               "limits", "m",       "shape", "density"};
    const char *file = options->workload.problem_file;
    for (size_t i = 0; file != NULL && i < COUNT_OF(not_for_file); i++) {
        if (was_given(set, given, not_for_file[i][0])) {
            return fail_with(failure, OUTCOME_BAD_INPUT,
                             "%s does not apply to %s, whose cases are buffers that its own code "
                             "makes and solves",
                             not_for_file[i][1], file);
        }
    }
    for (size_t i = 0; options->has_task && i < COUNT_OF(not_for_task); i++) {
        if (was_given(set, given, not_for_task[i])) {
            return fail_with(failure, OUTCOME_BAD_INPUT,
                             "--%s needs --problem; without that, contestants are --program or "
                             "--cmd, and cases are text",
                             not_for_task[i]);
        }
    }
    return true;
}

// Whether the options describe a problem that is made of programs or stored cases.
static bool names_task(const struct options *options) {
    const struct task_programs *task = &options->task;
    bool has_files = options->check.cases_folder != NULL || options->workload.inputs.count > 0;
    return !options->problem_given && !options->gate.project.commands &&
           (task->generator != NULL || task->reference != NULL || task->checker != NULL ||
            (has_files && options->selection.contestant_count > 0));
}

static bool check_problem(const struct command_line *invocation, const struct option_set *set,
                          struct failure *failure) {
    const struct options *options = &invocation->options;
    enum command_id command = invocation->command;
    size_t place = option_set_find(set, "problem");
    bool needs_one = command == COMMAND_GEN || command == COMMAND_SOLVE;
    bool is_all = options->problem_given && options->workload.problem == NULL &&
                  options->workload.problem_file == NULL;
    if (is_all && options->check.cases_folder != NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "--cases needs one --problem, not all");
    }
    if (options->has_task || options->gate.project.commands || place == set->count ||
        set->items[place]->fallback != NULL ||
        (needs_one ? options->workload.problem != NULL : options->problem_given)) {
        return true;
    }
    if (options->workload.problem_file != NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "%s works on cases as text, and those of %s are buffers",
                         command_table[command].name, options->workload.problem_file);
    }
    struct known_names known = known_names("problem", NULL);
    known.count -= needs_one; // "all" is the last
    struct buffer choices = {0};
    known_names_join(&known, ", ", &choices);
    if (options->selection.contestant_count > 0) {
        buffer_puts(&choices, command == COMMAND_CHECK ? "; or for any task, --gen or --cases"
                                                       : "; or for any task, --gen or --input");
    }
    fail_with(failure, OUTCOME_BAD_INPUT, "%s needs --problem with one of: %s",
              command_table[command].name, buffer_text(&choices));
    buffer_free(&choices);
    return false;
}

// `run` races either commands or the contestants of a problem, and each has options of its own.
static bool check_race(const struct options *options, const struct option_set *set, uint64_t given,
                       struct failure *failure) {
    static const char *const for_commands[] = {"param", "prepare", "cwd", "same-output"};
    static const char *const for_problems[] = {
        "problem",   "gen",        "ref",           "checker", "tolerance", "n",
        "m",         "batch",      "shape",         "density", "seed",      "header",
        "no-header", "row-labels", "no-row-labels", "xyz",     "land",      "shard",
        "variant",   "isa",        "threads",       "peers",   "plugin",    "cmd",
        "program",   "cc",         "cflags",        "limits",  "explain"};
    bool commands = options->gate.project.commands;
    for (size_t i = 0; i < (commands ? COUNT_OF(for_problems) : COUNT_OF(for_commands)); i++) {
        const char *name = (commands ? for_problems : for_commands)[i];
        if (was_given(set, given, name)) {
            return fail_with(failure, OUTCOME_BAD_INPUT, "--%s %s with --commands", name,
                             commands ? "does not go" : "goes");
        }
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

static bool check_operands(const struct command_line *invocation, struct failure *failure) {
    const struct command_spec *command = &command_table[invocation->command];
    const struct name_list *operands = &invocation->options.operands;
    if (operands->count > command->most_operands) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "unexpected argument '%s'\nusage: bench %s",
                         operands->items[command->most_operands], command->usage);
    }
    return operands->count >= command->least_operands ||
           fail_with(failure, OUTCOME_BAD_INPUT, "a file is missing\nusage: bench %s",
                     command->usage);
}

bool check_rules(struct command_line *invocation, const struct option_set *set, uint64_t given,
                 struct failure *failure) {
    struct options *options = &invocation->options;
    options->has_task = names_task(options);
    options->has_memory_limit = was_given(set, given, "memory-limit");
    bool *ok_exits = arena_allocate(&options->arena, UINT8_MAX + 1, sizeof(bool));
    for (size_t i = 0; i < options->ok_exits.count; i++) {
        ok_exits[options->ok_exits.items[i]] = true;
    }
    options->selection.limits.ok_exits = ok_exits;
    return (invocation->command != COMMAND_RUN || check_race(options, set, given, failure)) &&
           check_operands(invocation, failure) && check_problem(invocation, set, failure) &&
           check_conflicts(options, set, given, failure) && check_names(options, failure) &&
           check_fit(options, set, given, failure);
}
