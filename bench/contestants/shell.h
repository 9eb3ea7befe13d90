// A side of a gate that is some shell commands, each a variant. They take no batch, and a pass is
// one run. A simple command is started directly; from any other's cost, the shell's start-up is
// taken off.
#pragma once

#include "bench/contestants/contestant.h"

// For CONTESTANT_SHELL. `catalog` is filled and borrowed. `answers` takes NULL for its answers, and
// gives a digest of standard output as the attempt's hash; the other functions discard the output.
bool shell_create(const struct contestant_spec *spec, struct catalog *catalog,
                  struct contestant **contestant, struct failure *failure);

// Whether it is only a program and plain words, and so needs no shell.
bool shell_is_simple(const char *command);

// The start of what the last call of `answers` printed.
const struct buffer *shell_output(const struct contestant *contestant);
