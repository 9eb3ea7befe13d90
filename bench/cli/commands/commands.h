// The commands. main prints `failure` if it is set, and exits with the graver of its outcome and
// the one returned, or with 128 + N after stop signal N. It also checks standard output for errors.
#pragma once

#include "bench/cli/output/outputs.h"
#include "bench/contestants/set.h"
#include "bench/engine/history/history.h"

enum outcome command_run(struct options *options, struct failure *failure);
enum outcome command_list(struct options *options, struct failure *failure);
enum outcome command_gen(struct options *options, struct failure *failure);
enum outcome command_solve(struct options *options, struct failure *failure);
enum outcome command_check(struct options *options, struct failure *failure);
enum outcome command_compare(struct options *options, struct failure *failure);
enum outcome command_gate(struct options *options, struct failure *failure);
// Also `bisect`.
enum outcome command_history(struct options *options, struct failure *failure);
enum outcome command_report(struct options *options, struct failure *failure);

static inline struct request options_request(const struct options *options) {
    return (struct request){&options->workload, &options->selection, options->shard,
                            progress_start()};
}

// These two set the workload's problem, which lasts until the empty `set` is freed.
// Loads the file that --problem names.
bool problem_file_open(struct options *options, struct contestant_set *set,
                       struct failure *failure);
// Makes `task` of --gen, --ref, --checker and stored cases, and compiles those that are sources.
bool task_open(struct options *options, struct text_task *task, struct contestant_set *set,
               struct failure *failure);

// The digest of a small case made in a new process, or 0. Taken before and after a command, it
// exposes a generator that is seeded from the clock or the process id.
uint64_t problem_file_digest(const struct options *options);
bool problem_file_repeats(const struct options *options, uint64_t digest, struct failure *failure);

// Refuses options of a gate that do not go together.
bool gate_options_check(const struct options *options, struct failure *failure);
// Opens the outputs, runs a gate or else `history` with that gate, and writes what was finished.
enum outcome compare_and_write(const struct options *options, struct history_request *history,
                               struct failure *failure);
