// What a request means for a match.
#pragma once

#include "bench/engine/gate/gate.h"
#include "bench/engine/gate/referee.h"

// Without its sides. `rows` counts the rows that both sides have.
struct match gate_match(const struct gate_request *request, size_t rows);
// For the whole job. `known_rows` says that they are a suite's, which are sized to fit it.
struct budget gate_budget(const struct gate_request *request, bool known_rows);

// Adds the duels' changes.
bool gate_record(const struct duel *duels, size_t count, struct comparison *comparison,
                 struct failure *failure);
