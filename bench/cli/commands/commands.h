// The commands. main prints `failure` if it is set, and exits with the graver of its outcome and
// the one returned, or with 128 + N after stop signal N. It also checks standard output for errors.
#pragma once

#include "bench/cli/options/options.h"
#include "bench/contestants/set.h"
#include "bench/engine/history/history.h"

enum outcome command_run(const struct options *options, struct failure *failure);
enum outcome command_list(const struct options *options, struct failure *failure);
enum outcome command_gen(const struct options *options, struct failure *failure);
enum outcome command_solve(const struct options *options, struct failure *failure);
enum outcome command_check(const struct options *options, struct failure *failure);
enum outcome command_compare(const struct options *options, struct failure *failure);
enum outcome command_gate(const struct options *options, struct failure *failure);
enum outcome command_history(const struct options *options, struct failure *failure);
enum outcome command_bisect(const struct options *options, struct failure *failure);
enum outcome command_report(const struct options *options, struct failure *failure);

// These two set the workload's problem, which lasts until the empty `set` is freed.
// Loads the file that --problem names.
bool problem_file_open(struct options *options, struct contestant_set *set,
                       struct failure *failure);
// Makes `task` of --gen, --ref, --checker and stored cases, and compiles those that are sources.
bool task_open(struct options *options, bool is_check, struct text_task *task,
               struct contestant_set *set, struct failure *failure);

// The digest of a small case made in a new process, or 0. Taken before and after a command, it
// exposes a generator that is seeded from the clock or the process id.
uint64_t problem_file_digest(const struct options *options);
bool problem_file_repeats(const struct options *options, uint64_t digest, struct failure *failure);

// Opens the outputs, compares with progress shown, and writes whatever was finished. With a NULL
// `run` it runs one gate; otherwise it puts the gate's request in `history` and calls `run`.
typedef bool history_function(const struct history_request *, struct comparison *,
                              struct failure *);
enum outcome compare_and_write(const struct options *options, history_function *run,
                               struct history_request history, struct failure *failure);

// From the gate's options to its request.

// Refuses options that do not go together.
bool gate_options_check(const struct options *options, struct failure *failure);
struct gate_request gate_request_from(const struct options *options,
                                      const struct observer *observer);
