// From a source file to something that runs.
#pragma once

#include "bench/contestants/contestant.h"

// Compiles C and C++ with the user's compiler: to a shared object, or for a command, to a program.
enum plugin_form { PLUGIN_NONE, PLUGIN_C, PLUGIN_CXX, PLUGIN_LIBRARY };

// By the path's ending.
enum plugin_form plugin_form_of(const char *path);

// What the compiler printed is added to `notes`. Its refusal is OUTCOME_BAD_INPUT. The catalog gets
// the compiler and the flags from plugin_describe_build.
bool plugin_compile(const struct contestant_spec *spec, const char *library, struct buffer *notes,
                    struct failure *failure);
bool plugin_describe_build(const struct contestant_spec *spec, struct catalog *catalog,
                           struct failure *failure);
// Likewise for any compiler, which the shell text `line` starts. `remedy` is for when there is
// none.
bool compiler_run(const char *line, const char *source, const char *remedy, struct buffer *notes,
                  struct failure *failure);
// Appends a blank and the path as a shell word that is not taken for an option.
void write_path(const char *path, struct buffer *line);

// Turns a C, C++, Java or Python source file into a command, as a judge would.
enum language { LANGUAGE_NONE, LANGUAGE_C_OR_CXX, LANGUAGE_JAVA, LANGUAGE_PYTHON };

// By the path's ending.
enum language language_of(const char *path);

// Compiles the spec's source into `folder`, and appends the shell text that runs it to `line`. What
// the compiler printed is added to `notes`. Its refusal is OUTCOME_BAD_INPUT.
bool program_compile(const struct contestant_spec *spec, const char *folder, struct buffer *line,
                     struct buffer *notes, struct failure *failure);

// Appends "does not compile", with the first error among the compiler's notes.
void program_describe_refusal(const char *notes, struct buffer *text);
