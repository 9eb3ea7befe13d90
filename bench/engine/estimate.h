// Tells that a kernel would pass a limit, without waiting for it to.
#pragma once

#include "bench/engine/row_state.h"

// Retires the row as skipped if so. `build` gives the costs of the variant of that name; of any
// other, only the time is estimated. What is estimated wrongly still meets the limits themselves.
bool skip_if_over_limits(struct row_state *row, const struct batch *batch, struct contestant *build,
                         struct failure *failure);
