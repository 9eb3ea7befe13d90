// The first run of a row whose sides are commands, whose answers are what they print.
#pragma once

#include "bench/engine/gate/gate.h"
#include "bench/engine/gate/gate_row.h"

// Runs each side once. A difference in their output fails the head if the request says so, and is
// otherwise kept in the row for a note.
bool verify_commands(const struct gate_request *request, struct gate_row *row,
                     struct failure *failure);

// Runs a side once, with its output kept, unless it retires.
bool run_command(struct row_state *side, struct failure *failure);
