// The commands. main prints `failure` if it is set, and exits with the graver of its outcome and
// the one returned, or with 128 + N after stop signal N. It also checks standard output for errors.
#pragma once

#include "bench/cli/output/outputs.h"
#include "bench/engine/history/history.h"

typedef enum outcome command_function(struct options *options, struct failure *failure);

// command_history is also `bisect`.
command_function command_run, command_list, command_gen, command_solve, command_check,
    command_compare, command_gate, command_history, command_report;

static inline struct request options_request(const struct options *options) {
    return (struct request){&options->workload, &options->selection, options->shard,
                            progress_start()};
}

// Runs the command with the workload's problem set to the user's own, if the options name one.
enum outcome run_with_problem(command_function *command, struct options *options,
                              struct failure *failure);

// Refuses options of a gate that do not go together.
bool gate_options_check(const struct options *options, struct failure *failure);
// Opens the outputs, runs a gate or else `history` with that gate, and writes what was finished.
enum outcome compare_and_write(const struct options *options, struct history_request *history,
                               struct failure *failure);
