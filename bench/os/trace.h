// What a program and all its descendants did, as seen under ptrace.
#pragma once

#include "bench/base/failure.h"

#include <jansson.h>

enum file_use {
    USE_SOUGHT = 1, // its name was looked up, as by stat
    USE_READ = 2,
    USE_EXECUTED = 4,
    USE_CHANGED = 8, // written, created or removed
    // These two follow from a file's first use.
    USE_ABSENT = 16,    // it was not there
    USE_CONSULTED = 32, // it was sought or read before it was changed
};

// A sampled stack is a line for each function, from the outermost, after one of these marks. It may
// end with the state of its thread.
enum { FRAME_OWN = '+', FRAME_LIBRARY = '-' };
#define FRAME_KERNEL "-in the kernel"
#define FRAME_ASLEEP "-asleep"
#define NO_SYMBOL "code without symbols"

// Starts as {0}, or with its kind. Several runs may add to one.
struct trace {
    // The last two sample stacks: throughout, or only while Google Benchmark's timer runs.
    enum trace_kind { TRACE_FILES, TRACE_TIME, TRACE_TIMED_LOOPS } kind;
    json_t *stacks; // the nanoseconds of each
    json_t *files;  // how each real path was used, apart from those in /proc, /sys and /dev
    struct trace_facts {
        size_t stops;            // system calls that were looked at
        size_t tasks;            // threads and processes that were started
        size_t failed_pipes;     // programs that wrote to a pipe and exited with an error
        char failed_program[16]; // the last of those
        bool is_partial;         // it may have used files that the trace cannot see
        bool is_void; // tracing is forbidden, or hindered the program, whose result means nothing
    } facts;
};

struct traced_file {
    const char *path;
    unsigned uses;
};

// Steps through the files, from {0}. False after the last.
bool trace_next_file(const struct trace *trace, struct traced_file *file);
void trace_add(struct trace *trace, const char *path, unsigned uses);
unsigned trace_uses(const struct trace *trace, const char *path);
void trace_add_time(struct trace *trace, const char *stack, double ns);
void trace_free(struct trace *trace);

// Whether the file was there before the run, which looked at it.
static inline bool use_is_input(unsigned uses) {
    return (uses & (USE_CONSULTED | USE_ABSENT)) == USE_CONSULTED;
}

// Loads libdw, without which no stack can be sampled.
bool stack_load_library(void);

// From the keeper to bench, where it is added to `trace`.
void trace_send(int channel, const struct trace *trace);
void trace_receive(int channel, struct trace *trace);

// Fails if it has read a file that an output would replace.
bool trace_check_outputs(const struct trace *trace, struct failure *failure);
