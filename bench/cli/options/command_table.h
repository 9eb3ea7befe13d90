// What the commands are called and what their help says. main.c knows their functions.
#pragma once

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
    const char *purpose, *line;
};

enum { MAX_EXAMPLES = 8 };

struct command_spec {
    const char *name, *usage, *summary, *description;
    size_t least_operands, most_operands;
    struct example examples[MAX_EXAMPLES + 1]; // ends in {0}
};

struct exit_code {
    const char *code, *meaning;
};

extern const char program_summary[], program_examples[];
extern const struct command_spec command_table[COMMAND_COUNT];
extern const struct exit_code exit_codes[]; // ends in {0}
