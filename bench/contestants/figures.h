// The figures that a command prints of its own speed, as --figure finds them.
#pragma once

#include "bench/base/buffer.h"

#include <regex.h>

struct figure {
    const char *name; // "" without a group for it; a repeated name is "name#2"
    double value;
    const char *unit; // the word after the number, with any unit of time turned into "ns"
};

// Starts as {0}.
struct figures {
    struct figure *items;
    size_t count, capacity;
    struct arena *texts;
};

// Free the pattern whatever is returned.
bool figures_compile(const char *text, regex_t *pattern, struct failure *failure);
// Adds the text's figures, read as a terminal would show them. False, with the reason, if one is no
// positive number.
bool figures_read(const regex_t *pattern, const struct buffer *text, struct figures *figures,
                  struct buffer *reason);
const struct figure *figures_find(const struct figures *figures, const char *name);
void figures_add(struct figures *figures, struct figure figure);
void figures_free(struct figures *figures);

// If this output is of a program that times itself, the options that measure it; or else NULL.
const char *figures_advice(const char *output, const char *errors);
