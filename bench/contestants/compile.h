// From a source file to something that runs. What a compiler printed is added to `notes`, and its
// refusal is OUTCOME_BAD_INPUT.
#pragma once

#include "bench/contestants/contestant.h"

enum plugin_form { PLUGIN_NONE, PLUGIN_C, PLUGIN_CXX, PLUGIN_LIBRARY };
enum language { LANGUAGE_NONE, LANGUAGE_C_OR_CXX, LANGUAGE_JAVA, LANGUAGE_PYTHON };

// Both go by the path's ending.
enum plugin_form plugin_form_of(const char *path);
enum language language_of(const char *path);

// Compiles C or C++ with the user's compiler: to a shared object, or for a command, to a program.
bool plugin_compile(const struct contestant_spec *spec, const char *library, struct buffer *notes,
                    struct failure *failure);
// Names that compiler and its flags in the catalog.
bool plugin_describe_build(const struct contestant_spec *spec, struct catalog *catalog,
                           struct failure *failure);
// Compiles the source into `folder` as a judge would, and appends the shell text that runs it.
bool program_compile(const struct contestant_spec *spec, const char *folder, struct buffer *line,
                     struct buffer *notes, struct failure *failure);
// Appends that shell text, fitted to a limit on memory, or to none for 0.
void program_write_line(const char *compiled, uint64_t memory_limit, struct buffer *line);
// "does not compile", with the first error among the compiler's notes.
const char *program_refusal(const char *notes, struct arena **arena);

// Runs the compiler that the shell text `line` starts. `remedy` is for when there is none, and
// `trace` may be NULL.
bool compiler_run(const char *line, const char *source, const char *remedy, struct trace *trace,
                  struct buffer *notes, struct failure *failure);
// Runs and frees a shell script, within a compiler's limits. Free the result whatever is returned.
bool compiler_run_script(char *script, const char *input, struct trace *trace,
                         struct process_result *result, struct failure *failure);
// Appends the words of the shell text `flags`, with their paths moved to the spec's tree if it has
// one, and a run path for the libraries among them.
bool flags_write(const struct contestant_spec *spec, const char *flags, struct buffer *line,
                 struct failure *failure);
// What to do about a linker's or a loader's complaint, after a semicolon; or else "".
const char *link_remedy(const char *complaint);
// Appends a blank and the path as a shell word that is not taken for an option.
void write_path(const char *path, struct buffer *line);
