// What the kinds of contestant share.
#pragma once

#include "bench/contestants/contestant.h"
#include "bench/os/process.h"
#include "bench/problems/buffer/user_problem.h"

// A user's program may take this long to start, however short the limit on its passes is.
static inline double start_seconds(double time_limit) {
    return fmax(10, time_limit);
}

// Each function that makes a contestant fills `catalog`, and borrows that and `path`. What is not
// of its kind is OUTCOME_BAD_INPUT. Destroy `*contestant` whatever is returned.

// Runs kernels in a worker process: those of the `bench` executable at `path`, or those of that
// shared object in this one. After a crash or a timeout, the next call starts a new process. With
// METRIC_INSTRUCTIONS, the catalog is that of a worker under Valgrind. A plugin that turns out to
// be a problem becomes a CONTESTANT_PROBLEM.
bool worker_create(const struct contestant_spec *spec, const char *path, enum metric metric,
                   struct catalog *catalog, struct contestant **contestant,
                   struct failure *failure);
// Has a CONTESTANT_PROBLEM do one step on the batch that is being built in `descriptor`.
bool worker_fill(struct contestant *self, enum fill_step step, int descriptor, size_t cases,
                 const struct limits *limits, struct attempt *attempt, struct failure *failure);

// CONTESTANT_COMMAND or CONTESTANT_SOLVE: a program, started once for each case, that reads the
// judge's form and prints the answer. Anything but one whole number is ROW_WRONG, with the text in
// the detail; a task judges its programs' texts itself. A pass takes the sum of its processes'
// times, and the largest's memory. A command that cannot start may fail only at its first run.
bool command_create(const struct contestant_spec *spec, struct catalog *catalog,
                    struct contestant **contestant, struct failure *failure);

// A side of a gate that is some shell commands, each a variant. They take no batch, and a pass is
// one run. The hash is a digest of standard output, of which `answers` keeps the first bytes.
enum { SHELL_OUTPUT_KEPT = 1 << 20 };
bool shell_create(const struct contestant_spec *spec, struct catalog *catalog,
                  struct contestant **contestant, struct failure *failure);

// A Google Benchmark program, of version 1.7 or later. Its catalog has the benchmarks that match
// `filter` (NULL for all), a second of one name as "name#2". It takes no batch and gives no
// answers. Each run is a fresh process with one benchmark.
bool gbench_create(const struct contestant_spec *spec, const char *path, const char *filter,
                   double time_limit, struct catalog *catalog, struct contestant **contestant,
                   struct failure *failure);

// invocation.c: the one way in which a user's command is started, timed and counted.
//
// A program with plain words is started directly. Anything else goes through /bin/sh, whose own
// start-up is taken off a count, and off a time if the task asks.

#define SHELL_WORDS(command) WORDS("/bin/sh", "-c", "--", command)

struct invocation {
    const char *command;
    bool needs_shell;         // even if it is simple
    struct process_spec spec; // all but `argv`
};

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

// gbench_list.c: asks a Google Benchmark program for its benchmarks, among whatever else it prints.

struct gbench_program {
    const char *path;
    double time_limit;
    const struct program_spec *spec; // or NULL
};

// A run with the user's arguments and then `flags`, which so win. `variable` is one more for its
// environment, or NULL. Its lists lie in the arena.
struct process_spec gbench_spec(const struct gbench_program *program, const char *const *flags,
                                const char *variable, struct arena **arena);

// Appends a line for each benchmark that matches `filter`, in the program's order. `idle` gets
// the result of a run in which it lists none, and `trace` its start-up; free both in any case.
bool gbench_list(const struct gbench_program *program, const char *filter, struct buffer *names,
                 struct process_result *idle, struct trace *trace, struct failure *failure);

// Appends the text as a part of a filter that matches just that.
void gbench_quote(const char *text, size_t length, struct buffer *filter);

// The first whole line of `text` that is these bytes, or NULL.
char *find_line(const struct buffer *text, const char *line, size_t length);
