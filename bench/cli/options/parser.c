#include "bench/base/text.h"
#include "bench/cli/options/internal.h"
#include "bench/contestants/compile.h"
#include "bench/os/machine.h"

#include <math.h>
#include <stdio.h>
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

// The commands that have an option of that name.
static struct phrase owners_of(const char *name) {
    struct phrase owners = {0};
    for (enum command_id id = 0; id < COMMAND_COUNT; id++) {
        struct option_set set = options_of(id);
        if (option_set_find(&set, name) < set.count) {
            phrase_add(&owners, "%s%s", owners.text[0] != '\0' ? ", " : "", command_table[id].name);
        }
    }
    return owners;
}

static bool fail_unknown_option(const struct command_line *invocation, const char *word,
                                struct failure *failure) {
    int length = (int)strcspn(word, "="), dashes = (int)strspn(word, "-");
    char name[64];
    snprintf(name, sizeof name, "%.*s", length - dashes, word + dashes);
    const char *names[MAX_OPTIONS];
    for (size_t i = 0; i < invocation->set.count; i++) {
        names[i] = invocation->set.items[i]->name;
    }
    const char *nearest = suggest_nearest(name, names, invocation->set.count);
    const char *command = command_table[invocation->command].name;
    struct phrase owners = owners_of(name);
    if (owners.text[0] != '\0' &&
        option_set_find(&invocation->set, name) == invocation->set.count) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s does not take --%s, which is for: %s",
                         command, name, owners.text);
    }
    return fail_with(failure, OUTCOME_BAD_INPUT,
                     nearest != NULL ? "unknown option '%.*s'; did you mean '--%s'?"
                                     : "unknown option '%.*s'; see 'bench %s --help'",
                     length, word, nearest != NULL ? nearest : command);
}

// The place of the option that `word` spells in full, or the set's count. Unlike getopt_long, it
// takes no abbreviation, which a later option could make ambiguous.
static size_t place_of(const struct option_set *set, const char *word) {
    size_t place = 0, length = strcspn(word, "=");
    for (; place < set->count; place++) {
        const struct option_spec *option = set->items[place];
        bool is_letter = word[1] == option->letter && (word[2] == '\0' || option->value != NULL);
        bool is_name = word[1] == '-' && length - 2 == strlen(option->name) &&
                       strncmp(word + 2, option->name, length - 2) == 0;
        if (is_letter || is_name) {
            break;
        }
    }
    return place;
}

// Goes by how help shows the value, so that no option can escape the guard against overwriting.
static void note_file(struct options *options, const struct option_spec *option,
                      const char *value) {
    static const char *kinds[] = {"FILE", "PATH", "X", "Y"};
    if (option->value != NULL &&
        name_list_has(&(struct name_list){kinds, COUNT_OF(kinds)}, option->value)) {
        bool is_output =
            option->field - offsetof(struct options, output) < sizeof options->output ||
            option->field == offsetof(struct options, gen_file);
        options->files =
            list_grow(&options->arena, options->files, options->file_count, sizeof *options->files);
        options->files[options->file_count++] = (struct named_file){option->name, value, is_output};
    }
}

// As in --output=FILE and -oFILE; NULL if there is none.
static const char *joined_value(const char *word) {
    const char *sign = strchr(word, '=');
    return word[1] == '-' ? (sign != NULL ? sign + 1 : NULL) : (word[2] != '\0' ? word + 2 : NULL);
}

// Takes the option at `*words`, and moves on to its value if that is a word of its own.
static bool take_option(char *const **words, struct command_line *invocation,
                        struct failure *failure) {
    const char *word = **words;
    size_t place = place_of(&invocation->set, word);
    if (place == invocation->set.count) {
        return fail_unknown_option(invocation, word, failure);
    }
    const struct option_spec *option = invocation->set.items[place];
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
    if ((invocation->given >> place & 1) != 0 && option->type < OPTION_FLAG) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "--%s is given twice", option->name);
    }
    invocation->given |= UINT64_C(1) << place;
    if (option->type == OPTION_HELP || option->type == OPTION_VERSION) {
        invocation->wants = option->type == OPTION_HELP ? WANTS_HELP : WANTS_VERSION;
    }
    struct options *options = &invocation->options;
    note_file(options, option, value);
    // Lists are cut apart in a copy, since `ps` shows argv.
    return option_store(option, (char *)arena_text(&options->arena, value), options, failure);
}

// `words` ends in NULL.
static bool parse_options(char *const *words, struct command_line *invocation,
                          struct failure *failure) {
    struct options *options = &invocation->options;
    invocation->set = options_of(invocation->command);
    for (bool past_options = false; *words != NULL; words++) {
        const char *word = *words;
        if (past_options || word[0] != '-' || word[1] == '\0') {
            LIST_ADD(&options->arena, &options->operands, word);
            if (invocation->command == COMMAND_RUN) {
                add_contestant(options, OPTION_COMMAND, word); // so that --name can follow it
            }
        } else if (strcmp(word, "--") == 0) {
            past_options = true;
        } else if (!take_option(&words, invocation, failure)) {
            return false;
        } else if (invocation->wants != WANTS_COMMAND) {
            return true;
        }
    }
    return check_rules(invocation, failure);
}

bool invocation_parse(int argc, char *const *argv, struct command_line *invocation,
                      struct failure *failure) {
    *invocation = (struct command_line){.command = COMMAND_RUN, .options = defaults};
    invocation->options.selection.limits.memory_bytes = machine_memory_budget();
    const char *asks_help[] = {"help", "--help", "-h"};
    if (argc < 2 || (argc == 2 &&
                     name_list_has(&(struct name_list){asks_help, COUNT_OF(asks_help)}, argv[1]))) {
        invocation->wants = WANTS_OVERVIEW;
        return true;
    }
    if (strcmp(argv[1], "help") == 0) {
        invocation->wants = WANTS_HELP;
        return find_command(argv[2], &invocation->command, failure);
    }
    struct buffer line = {0};
    buffer_puts(&line, "bench");
    for (int i = 1; i < argc; i++) {
        buffer_putc(&line, ' ');
        escape_shell(&line, argv[i]);
    }
    invocation->options.command_line = arena_text(&invocation->options.arena, line.data);
    buffer_free(&line);
    bool named = argv[1][0] != '-';
    return (!named || find_command(argv[1], &invocation->command, failure)) &&
           parse_options(argv + 1 + named, invocation, failure);
}

void invocation_free(struct command_line *invocation) {
    arena_free(&invocation->options.arena);
}
