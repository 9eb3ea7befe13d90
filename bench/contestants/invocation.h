// The one way in which a user's command is started, timed and counted.
//
// A program with plain words is started directly. Anything else goes through /bin/sh, whose own
// start-up is taken off the cost.
#pragma once

#include "bench/contestants/contestant.h"
#include "bench/os/process.h"

#define SHELL_WORDS(command)                                                                       \
    { "/bin/sh", "-c", "--", (command), NULL }

struct invocation {
    const char *command;
    bool needs_shell;         // even if it is simple
    struct process_spec spec; // all but `argv`
};

// Whether it is only a program and plain words, and so needs no shell.
bool shell_is_simple(const char *command);

// An attempt with status ok and times of 0, to which runs are added.
struct attempt attempt_of_runs(void);
// Runs the command once, and adds its costs to the attempt, which fails if the command does. Free
// the result whatever is returned.
bool invocation_run(struct invocation invocation, const struct task *task, struct attempt *attempt,
                    struct process_result *result, struct failure *failure);
// Refuses a command that has left work running, which no measurement would include.
bool invocation_check_finished(const char *command, const struct process_result *result,
                               struct failure *failure);
// Turns the sums of the runs into the costs of one pass.
void attempt_divide(struct attempt *attempt, uint64_t passes);

// Counts the instructions of one run into a blank attempt.
bool invocation_count(struct invocation invocation, const struct task *task,
                      struct attempt *attempt, struct failure *failure);
