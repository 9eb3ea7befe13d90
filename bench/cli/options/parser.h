// From the words of the command line to a command and its options.
#pragma once

#include "bench/cli/options/options.h"
#include "bench/cli/options/table.h"

struct invocation {
    enum { WANTS_COMMAND, WANTS_OVERVIEW, WANTS_HELP, WANTS_VERSION } wants;
    enum command_id command;
    struct options options;
    // What the options point into.
    struct buffer command_line;
    struct name_list values;
};

// The options borrow from `argv`, which stays as it is. Free the invocation even after a failure.
bool invocation_parse(int argc, char *const *argv, struct invocation *invocation,
                      struct failure *failure);
void invocation_free(struct invocation *invocation);
