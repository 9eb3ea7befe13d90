// Compiles a plugin's source with the user's compiler.
#pragma once

#include "bench/contestants/contestant.h"

enum plugin_form { PLUGIN_NONE, PLUGIN_C, PLUGIN_CXX, PLUGIN_LIBRARY };

// By the path's ending.
enum plugin_form plugin_form_of(const char *path);

// What the compiler printed is added to `notes`. Its refusal is OUTCOME_BAD_INPUT.
bool plugin_compile(const struct contestant_spec *spec, const char *library, struct buffer *notes,
                    struct failure *failure);
// Sets the catalog's compiler and flags to those that plugin_compile uses.
bool plugin_describe_build(const struct contestant_spec *spec, struct catalog *catalog,
                           struct failure *failure);
