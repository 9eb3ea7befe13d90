// Turns a C, C++, Java or Python source file into a command, as a judge would.
#pragma once

#include "bench/contestants/contestant.h"

enum language { LANGUAGE_NONE, LANGUAGE_C_OR_CXX, LANGUAGE_JAVA, LANGUAGE_PYTHON };

// By the path's ending.
enum language language_of(const char *path);

// Compiles the spec's source into `folder`, and appends the shell text that runs it to `line`. What
// the compiler printed is added to `notes`. Its refusal is OUTCOME_BAD_INPUT.
bool program_compile(const struct contestant_spec *spec, const char *folder, struct buffer *line,
                     struct buffer *notes, struct failure *failure);

// Appends "does not compile", with the first error among the compiler's notes.
void program_describe_refusal(const char *notes, struct buffer *text);
