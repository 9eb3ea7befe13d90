// The commands. main prints `failure` if it is set, and exits with the graver of its outcome and
// the one returned, or with 128 + N after stop signal N. It also checks standard output for errors.
#pragma once

#include "bench/cli/options/options.h"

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
