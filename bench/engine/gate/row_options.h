// --threshold-for and --rename, which apply to some of a gate's rows.
#pragma once

#include "bench/engine/gate/gate.h"

// Gives the change the last threshold whose glob matches its row, if any does.
void apply_own_threshold(const struct gate_request *request, struct change *change);

// Appends what the head calls the base's row. A rename of OLD also covers OLD/ANYTHING.
void append_head_name(const struct gate_request *request, const char *name, struct buffer *renamed);
// What the head calls the base's built-in variant, or NULL if it is not renamed.
const char *head_name_of_variant(const struct gate_request *request, const char *name);

// Says which of these options have touched no row, since a slip would otherwise go unseen.
void note_unused_options(const struct gate_request *request, const struct catalog *base,
                         struct comparison *comparison);
