// What no single option can tell: whether those given make sense together.
#pragma once

#include "bench/cli/options/parser.h"

// `given` has a bit for each member of `set`.
bool check_rules(const struct invocation *invocation, const struct option_set *set, uint64_t given,
                 struct failure *failure);

// Whether the options describe a problem that is made of programs or stored cases.
bool names_task(const struct invocation *invocation);
