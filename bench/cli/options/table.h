// Every command and option. Parsing, --help, the man page, completion and the manual come from
// here.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum command_id {
    COMMAND_RUN,
    COMMAND_LIST,
    COMMAND_GEN,
    COMMAND_SOLVE,
    COMMAND_CHECK,
    COMMAND_COMPARE,
    COMMAND_GATE,
    COMMAND_HISTORY,
    COMMAND_BISECT,
    COMMAND_REPORT,
    COMMAND_COUNT,
};

struct example {
    enum command_id command;
    const char *purpose, *line;
};

struct command_spec {
    const char *name, *usage, *summary, *description;
    size_t least_operands, most_operands;
};

struct exit_code {
    const char *code, *meaning;
};

extern const char program_summary[], program_examples[];
extern const struct command_spec command_table[COMMAND_COUNT];
extern const struct example examples[];     // ends in {0}
extern const struct exit_code exit_codes[]; // ends in {0}

// How a value is read, and what stands at `field`.
enum option_type {
    OPTION_TEXT,    // const char *
    OPTION_COUNT,   // uint64_t
    OPTION_SPAN,    // count_span
    OPTION_REAL,    // double
    OPTION_SIZE,    // uint64_t
    OPTION_CHOICE,  // an int or enum: `least` plus the word's place in `value`, "this|that"
    OPTION_SHARD,   // struct shard
    OPTION_PROBLEM, // no field
    // From here on, an option may be given again.
    OPTION_FLAG,       // bool
    OPTION_SETTING,    // an int or enum, set to `least`
    OPTION_TEXTS,      // name_list; each use adds one
    OPTION_NAMES,      // name_list
    OPTION_COUNTS,     // count_list
    OPTION_REALS,      // real_list
    OPTION_DETAIL,     // const char *, in the contestant_spec before it
    OPTION_RENAMES,    // name_list; each use adds one OLD=NEW
    OPTION_THRESHOLDS, // row_thresholds; each use adds one
    OPTION_PARAMETER,  // parameter_list; each use adds one
    // These have no field.
    OPTION_PLUGIN,
    OPTION_COMMAND,
    OPTION_PROGRAM,
};

// An option has several rows if it means something else to another command.
struct option_spec {
    const char *name;
    const char *value; // as help shows it, or NULL if it takes none
    const char *help;
    const char *fallback; // the default, in words, or NULL
    unsigned commands;    // a bit for each command_id
    enum option_type type;
    size_t field; // offset in struct options
    double least, most;
    char letter;
    unsigned common;     // the commands whose help shows it first
    const char *heading; // of the rows that follow, in a row that has nothing else
};

extern const struct option_spec option_table[], *const option_table_end;
extern const char value_syntax[];

static inline bool option_applies(const struct option_spec *option, enum command_id command) {
    return (option->commands >> command & 1) != 0;
}

// NULL if the command has none of that name.
const struct option_spec *option_find(enum command_id command, const char *name);
