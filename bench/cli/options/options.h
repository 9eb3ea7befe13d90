// The tables of commands and options, and the command line as parsed by them. --help, the man page,
// completion and the manual come from the same tables.
#pragma once

#include "bench/engine/check/check.h"
#include "bench/engine/gate/gate.h"
#include "bench/problems/text/task.h"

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

// NULL where not asked for; "-" is standard output.
struct output_options {
    const char *csv, *json, *json_rows, *junit, *markdown, *html;
    const char *cases; // of `gen`
    bool no_csv;
};

// For `gate` and `compare`.
struct verdict_options {
    double threshold_percent; // NAN for the default
    bool strict;
    struct name_list allowed;
};

struct given_option {
    const struct option_spec *spec;
    const char *value; // as typed, or NULL
};

struct options {
    enum { WANTS_COMMAND, WANTS_OVERVIEW, WANTS_HELP, WANTS_VERSION } wants;
    enum command_id command;
    struct {
        struct given_option *items;
        size_t count;
    } given;
    struct workload_request workload;
    struct task_programs task;
    bool has_task; // in place of a --problem
    struct selection selection;
    struct count_list ok_exits; // as given; the selection's limits have them as a table
    struct shard shard;
    struct output_options output;
    struct verdict_options verdict;
    struct gate_request gate; // gate.c completes it
    struct name_list gate_metrics;
    uint64_t most_commits; // for `history`; 0 for the default
    struct check_options check;
    struct name_list operands;
    const char *command_line; // quoted for a shell, for reports
    struct arena *arena;      // holds the lists and texts
};

// `argv` ends in NULL, and the options borrow from it. Free their arena even after a failure.
bool options_parse(int argc, char *const *argv, struct options *options, struct failure *failure);
// The first that was given of the options in `names`, which spaces separate; or NULL.
const char *first_given(const struct options *options, const char *names);

// The help or the version that the options want, within 80 columns.
void help_print(const struct options *options);
// "-o, --output FILE"
struct phrase help_option_label(const struct option_spec *option);
// `name` at column `margin`, and beside or below it `text`, which starts and wraps at `indent`.
void help_entry(int margin, const char *name, int indent, const char *text, struct buffer *out);

enum { MAX_KNOWN_NAMES = 256 };

// The names that --problem, --variant, --shape and --isa take.
struct known_names {
    const char *items[MAX_KNOWN_NAMES];
    size_t count;
};

// For the option of that name, without dashes; none for any other. A NULL problem means all.
struct known_names known_names(const char *option, const struct problem *problem);
// "a, b, c"
struct phrase known_names_join(const struct known_names *names, const char *separator);
// Refuses a name that the option does not take, and suggests one that it does.
bool check_known_names(const char *option, const char *kind, const struct name_list *given,
                       const struct problem *problem, struct failure *failure);

// The steps of parsing.

// Returns the `count` items of a list that only this function has grown, with room for one more.
void *list_grow(struct arena **arena, void *items, size_t count, size_t item_size);
#define LIST_ADD(arena, list, item)                                                                \
    ((list)->items = list_grow(arena, (list)->items, (list)->count, sizeof *(list)->items),        \
     (list)->items[(list)->count++] = (item))

// Stores one option's value. `value` is cut apart in place, and the options keep pointers into it.
bool option_store(const struct option_spec *option, char *value, struct options *options,
                  struct failure *failure);
void add_contestant(struct options *options, enum option_type type, const char *source);

// Whether the options make sense together; it also sets those that follow from others.
bool check_rules(struct options *options, struct failure *failure);
