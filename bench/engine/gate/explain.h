// For --explain: which functions a slower row's extra instructions are in.
#pragma once

#include "bench/engine/gate/gate_row.h"

// Counts both sides under Valgrind, and adds notes. The row's verdict stays, whatever happens
// there.
bool explain_row(const struct gate_row *row, struct comparison *comparison,
                 struct failure *failure);
