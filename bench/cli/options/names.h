// The names that --problem, --variant, --shape and --isa take.
#pragma once

#include "bench/cli/options/options.h"

enum { MAX_KNOWN_NAMES = 256 };

struct known_names {
    const char *items[MAX_KNOWN_NAMES];
    size_t count;
};

// For the option of that name, without dashes; none for any other. A NULL problem means all.
struct known_names known_names(const char *option, const struct problem *problem);
// "a, b, c"
void known_names_join(const struct known_names *names, const char *separator, struct buffer *out);

// NULL for "all".
bool find_problem(const char *name, const struct problem **problem, struct failure *failure);
// Refuses a name that the option does not take, and suggests one that it does.
bool check_known_names(const char *option, const char *kind, const struct name_list *given,
                       const struct problem *problem, struct failure *failure);
// That, for the shapes and instruction sets. Only the engine learns the contestants' variants.
bool check_names(const struct options *options, struct failure *failure);
