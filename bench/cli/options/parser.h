// From the words of the command line to a command and its options, and the help on them.
#pragma once

#include "bench/cli/options/options.h"
#include "bench/cli/options/table.h"
#include "bench/render/document/document.h"

struct command_line {
    enum { WANTS_COMMAND, WANTS_OVERVIEW, WANTS_HELP, WANTS_VERSION } wants;
    enum command_id command;
    struct option_set set; // the options that the command takes
    uint64_t given;        // a bit for each of them
    struct options options;
};

// `argv` ends in NULL, and the options borrow from it. Free the invocation even after a failure.
bool invocation_parse(int argc, char *const *argv, struct command_line *invocation,
                      struct failure *failure);
void invocation_free(struct command_line *invocation);

// The help texts, within 80 columns.
void help_overview(struct buffer *out);
void help_command(enum command_id command, struct buffer *out);
void help_version(struct buffer *out);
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
