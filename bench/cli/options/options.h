// The command line, parsed and checked.
#pragma once

#include "bench/cli/options/table.h"
#include "bench/engine/check/check.h"
#include "bench/engine/gate/gate.h"
#include "bench/problems/text/task.h"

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
void help_write(const struct options *options, struct buffer *out);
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
