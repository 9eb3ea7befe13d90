#include "bench/base/text.h"
#include "bench/cli/options/options.h"
#include "bench/contestants/compile.h"
#include "bench/os/machine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct options defaults = {
    .workload.seed = 1,
    .selection = {.min_time_seconds = NAN,
                  .budget_seconds = NAN,
                  .precision_percent = NAN,
                  .limits.seconds = DEFAULT_TIME_LIMIT_SECONDS},
    .task.tolerance = NAN,
    .shard = {1, 1},
    .verdict.threshold_percent = NAN,
    .check.seconds = NAN,
};

static bool find_command(const char *word, enum command_id *command, struct failure *failure) {
    const char *names[COMMAND_COUNT];
    for (enum command_id id = 0; id < COMMAND_COUNT; id++) {
        names[id] = command_table[id].name;
        if (strcmp(word, names[id]) == 0) {
            *command = id;
            return true;
        }
    }
    if (problem_find(word) != NULL || plugin_form_of(word) != PLUGIN_NONE) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "unknown command '%s'; did you mean '--problem %s'?", word, word);
    }
    if (strpbrk(word, " /") != NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "unknown command '%s'; to race commands, put --commands first", word);
    }
    return fail_unknown_name(failure, NULL, "command", word, names, COMMAND_COUNT);
}

static bool fail_unknown_option(enum command_id id, const char *word, struct failure *failure) {
    int length = (int)strcspn(word, "="), dashes = (int)strspn(word, "-");
    struct phrase name = phrase_of("%.*s", length - dashes, word + dashes);
    const char *command = command_table[id].name;
    for (enum command_id other = 0; other < COMMAND_COUNT; other++) {
        if (option_find(other, name.text) != NULL && option_find(id, name.text) == NULL) {
            return fail_with(failure, OUTCOME_BAD_INPUT, "%s does not take --%s, but %s does",
                             command, name.text, command_table[other].name);
        }
    }
    struct name_list names = {0};
    for (const struct option_spec *option = option_table; option < option_table_end; option++) {
        if (option_applies(option, id)) {
            name_list_add(&names, option->name);
        }
    }
    const char *nearest = suggest_nearest(name.text, names.items, names.count);
    free(names.items);
    return fail_with(failure, OUTCOME_BAD_INPUT,
                     nearest != NULL ? "unknown option '%.*s'; did you mean '--%s'?"
                                     : "unknown option '%.*s'; see 'bench %s --help'",
                     length, word, nearest != NULL ? nearest : command);
}

// Unlike getopt_long, it takes no abbreviation, which a later option could make ambiguous.
static const struct option_spec *option_spelt(enum command_id command, const char *word) {
    for (const struct option_spec *option = option_table; option < option_table_end; option++) {
        if (option_applies(option, command) && word[1] == option->letter &&
            (word[2] == '\0' || option->value != NULL)) {
            return option;
        }
    }
    return word[1] == '-'
               ? option_find(command, phrase_of("%.*s", (int)strcspn(word + 2, "="), word + 2).text)
               : NULL;
}

// As in --output=FILE and -oFILE; NULL if there is none.
static const char *joined_value(const char *word) {
    const char *sign = strchr(word, '=');
    return word[1] == '-' ? (sign != NULL ? sign + 1 : NULL) : (word[2] != '\0' ? word + 2 : NULL);
}

// Takes the option at `*words`, and moves on to its value if that is a word of its own.
static bool take_option(char *const **words, struct options *options, struct failure *failure) {
    const char *word = **words;
    const struct option_spec *option = option_spelt(options->command, word);
    if (option == NULL) {
        return fail_unknown_option(options->command, word, failure);
    }
    const char *value = joined_value(word);
    if (option->value == NULL && value != NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "--%s takes no value", option->name);
    }
    if (option->value != NULL && value == NULL && (*words)[1] != NULL) {
        value = *++*words;
    }
    // What --arg passes on is usually another program's option.
    bool swallowed_option = value != NULL && strncmp(value, "--", 2) == 0 && !strchr(word, '=') &&
                            strcmp(option->name, "arg") != 0;
    if (option->value != NULL && (value == NULL || value[0] == '\0' || swallowed_option)) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "--%s needs a value: --%s %s", option->name,
                         option->name, option->value);
    }
    if (first_given(options, option->name) != NULL && option->type < OPTION_FLAG) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "--%s is given twice", option->name);
    }
    LIST_ADD(&options->arena, &options->given, ((struct given_option){option, value}));
    // Lists are cut apart in a copy, since `ps` shows argv.
    return option_store(option, (char *)arena_text(&options->arena, value), options, failure);
}

// `words` ends in NULL.
static bool parse_options(char *const *words, struct options *options, struct failure *failure) {
    for (bool past_options = false; *words != NULL; words++) {
        const char *word = *words;
        if (past_options || word[0] != '-' || word[1] == '\0') {
            LIST_ADD(&options->arena, &options->operands, word);
            if (options->command == COMMAND_RUN) {
                add_contestant(options, OPTION_COMMAND, word); // so that --name can follow it
            }
        } else if (strcmp(word, "--") == 0) {
            past_options = true;
        } else if (!take_option(&words, options, failure)) {
            return false;
        } else if (options->wants != WANTS_COMMAND) {
            return true;
        }
    }
    return check_rules(options, failure);
}

bool options_parse(int argc, char *const *argv, struct options *options, struct failure *failure) {
    *options = defaults;
    options->selection.limits.memory_bytes = machine_memory_budget();
    const char *asks_help[] = {"help", "--help", "-h"};
    if (argc < 2 || (argc == 2 &&
                     name_list_has(&(struct name_list){asks_help, COUNT_OF(asks_help)}, argv[1]))) {
        options->wants = WANTS_OVERVIEW;
        return true;
    }
    if (strcmp(argv[1], "help") == 0) {
        options->wants = WANTS_HELP;
        return find_command(argv[2], &options->command, failure);
    }
    AUTO(buffer) line = {0};
    buffer_puts(&line, "bench");
    for (int i = 1; i < argc; i++) {
        escape_command(&line, " %s", argv[i]);
    }
    options->command_line = arena_text(&options->arena, line.data);
    bool named = argv[1][0] != '-';
    return (!named || find_command(argv[1], &options->command, failure)) &&
           parse_options(argv + 1 + named, options, failure);
}
