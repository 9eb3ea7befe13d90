// Asking a Google Benchmark program for its benchmarks, among whatever else it prints.
#pragma once

#include "bench/contestants/contestant.h"
#include "bench/os/process.h"

struct gbench_program {
    const char *path;
    double time_limit;
    const struct program_spec *spec; // or NULL
};

// A run with the user's arguments and then `flags`, which so win. `variable` is one more for its
// environment, or NULL. Its lists lie in the arena.
struct process_spec gbench_spec(const struct gbench_program *program, const char *const *flags,
                                const char *variable, struct arena **arena);

// Appends a line for each benchmark that matches `filter`, in the program's order. `idle` gets
// the result of a run in which it lists none, and `trace` its start-up; free both in any case.
bool gbench_list(const struct gbench_program *program, const char *filter, struct buffer *names,
                 struct process_result *idle, struct trace *trace, struct failure *failure);

// Appends the text as a part of a filter that matches just that.
void gbench_quote(const char *text, size_t length, struct buffer *filter);

// The first whole line of `text` that is these bytes, or NULL.
char *find_line(const struct buffer *text, const char *line, size_t length);
