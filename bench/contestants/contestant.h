// One interface over all that can be measured: a build of bench, a peer, a plugin, a command, a
// Google Benchmark program, or a test's fake.
//
// A contestant starts its processes when it needs them. A function returns false only when bench
// itself cannot go on, or a stop signal has arrived. What goes wrong with the contestant is the
// attempt's status, after which it can be used again.
#pragma once

#include "bench/contestants/figures.h"
#include "bench/problems/answers.h"
#include "bench/results/report.h"
#include "bench/worker/catalog.h"

#include <math.h>

enum contestant_kind {
    CONTESTANT_BUILD, // the built-in variants of a bench executable
    CONTESTANT_PEER,
    CONTESTANT_PLUGIN,
    CONTESTANT_PROBLEM, // the variants in the file of a user's problem
    CONTESTANT_COMMAND,
    CONTESTANT_SOLVE, // `bench solve` or a task's reference, run like a command
    CONTESTANT_GBENCH,
    CONTESTANT_SHELL, // commands that bring their own input
};

struct trace;
struct placements;

// How another project's programs are run.
struct program_spec {
    const char *folder;           // NULL for the current one
    const char *const *arguments; // for a Google Benchmark program
    size_t argument_count;
    const struct contestant_spec *commands; // only their sources and names are used
    size_t command_count;
    const char *prepare;          // a command to run before each of those, or NULL
    bool needs_shell;             // even for a simple command
    const char *figure;           // the --figure pattern, or NULL
    bool figure_is_rate;          // so that its inverse is the cost
    bool is_untimed;              // only their instructions or their memory count
    const struct buffer *input;   // their standard input, or NULL
    const char *pattern, *values; // in a race: a row's `flags` and `shape`
};

// A contestant as it was asked for. The texts are borrowed, and any may be NULL.
struct contestant_spec {
    enum contestant_kind kind;
    const char *source; // the file or the command; for a build, NULL is this executable
    const char *name;
    const char *compiler, *flags, *link_flags; // shell text, for a source file
    const char *root, *tree; // for one of a revision: the repository, and the revision's files
    bool is_built;           // the user's command has built `tree`
    bool is_source;          // a command is a source file, which is compiled first
    const char *arguments;   // shell text that follows such a program
    // Set once it is prepared: the shell text that runs it, or else why there is none.
    const char *line, *refusal;
    const struct program_spec *program; // for CONTESTANT_GBENCH and CONTESTANT_SHELL
    struct buffer *library_path;        // gets the folders of its libraries, each before a colon
    struct trace *trace;                // gets the files that compiling and loading it use
    struct placements *placements;      // of the files that bench has built for it, or NULL
    bool is_unmoved; // set once it has been timed with code that could not be moved
};

// Appends the options that name it, such as " --plugin mine.c"; nothing for a build.
void contestant_write_options(const struct contestant_spec *spec, struct buffer *out);

// Whether a command is only a program and plain words, and so needs no shell.
bool shell_is_simple(const char *command);

// Which of a contestant's variants to run, and how. Names, since it may be another build.
struct entry {
    const char *variant, *isa;
    int threads;
};

// For one pass; for a command, one case. 0 is no limit.
struct limits {
    double seconds;
    uint64_t memory_bytes;
    const bool *ok_exits; // for each exit status of a command, whether it is no failure; or NULL
};

struct profile;

struct task {
    const struct batch *batch;
    struct entry entry;
    struct limits limits;
    double seconds_left;            // unless 0, a gate's process is stopped then, as a timeout
    double seconds;                 // how long `sample` runs a program that has its own loop
    const struct contestant *rival; // whose times these are compared with, or NULL
    size_t placement;               // in which `sample` runs a built-in kernel
    bool measures_touched;          // `answers` also finds resident_bytes, in a process of its own
    bool guarded;            // `answers` puts guard pages round the buffers of a user's problem
    bool simulates;          // `count` also simulates the branch predictor and the cache
    struct profile *profile; // `count` fills it
    struct trace *trace; // unless NULL, gets the runs of `sample`, or of `answers` on its own input
    bool subtracts_shell; // a command's time is without that of starting its shell
    bool warms_up;        // a command runs once more before each run that counts
};

struct counts {
    int64_t instructions, mispredicts, cache_misses;
    double fraction; // of an instruction, where a pass is the mean of many iterations
};

// Figures are for one pass, and NAN or UNKNOWN_COUNT where they are not known.
struct attempt {
    enum row_status status; // wrong only if there is no answer: the engine judges those
    bool out_of_memory;     // skipped or crashed for that reason
    bool used_threads;      // it was seen to work on more than one, or might have
    bool needs_real_time;   // a benchmark waits or times itself, so its CPU time is not its cost
    char detail[512];
    int64_t failed_case;
    double wall_ns, cpu_ns;
    double system_ns;     // the part of a command's cpu_ns in the kernel
    int64_t output_bytes; // of a command's last run
    double passes;        // how many a program with its own loop made, or 0
    double slowest_ns;    // a program's longest case, or 0
    double wait_ns;       // the part of wall_ns in which it was kept from a CPU
    int64_t memory_bytes, resident_bytes;
    struct counts counts;
    uint64_t answer_hash;          // of the last pass
    const struct buffer *output;   // the start of what it printed, or NULL; the contestant's own
    const struct figures *figures; // those in `output`, as costs; or NULL
};

// An attempt with status ok and no figures.
static inline struct attempt attempt_blank(void) {
    return (struct attempt){.status = ROW_OK,
                            .failed_case = UNKNOWN_COUNT,
                            .wall_ns = NAN,
                            .cpu_ns = NAN,
                            .wait_ns = NAN,
                            .memory_bytes = UNKNOWN_COUNT,
                            .resident_bytes = UNKNOWN_COUNT,
                            .counts = {UNKNOWN_COUNT, UNKNOWN_COUNT, UNKNOWN_COUNT, 0}};
}

struct process_result;
struct process_limits;

// The limits of a process that may take `seconds`, unless the task has less time left.
struct process_limits task_limits(const struct task *task, double seconds);

// Sets its status and its detail.
void attempt_set_status(struct attempt *attempt, enum row_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Records a process that gave no result: its status, and what it did, after the given text.
void attempt_fail(struct attempt *attempt, const char *before, const struct process_result *result);

struct contestant;

// A function is NULL where a kind of contestant cannot do that.
struct contestant_type {
    // One pass, with memory counted and a rough time. `answers` has room for the batch's, and
    // is NULL for a contestant that brings its own input.
    bool (*answers)(struct contestant *self, const struct task *task, struct answers *answers,
                    struct attempt *attempt, struct failure *failure);
    // Times `passes` passes in a row.
    bool (*sample)(struct contestant *self, const struct task *task, uint64_t passes,
                   struct attempt *attempt, struct failure *failure);
    // For a program that has its own loop: runs two at the same time.
    bool (*sample_at_once)(struct contestant *const selves[2], const struct task tasks[2],
                           struct attempt attempts[2], struct failure *failure);
    // Counts one pass on one thread, in a fresh process under Valgrind.
    bool (*count)(struct contestant *self, const struct task *task, struct attempt *attempt,
                  struct failure *failure);
    // Leaves `costs` alone for a variant that it does not know. `quick` may be NULL; else it gets,
    // for each case, whether the variant answers it soon enough to hunt with, within the limits.
    bool (*costs)(struct contestant *self, const struct task *task, struct costs *costs,
                  bool *quick, struct failure *failure);
    // A sentence on how its times differ in meaning from a rival's, or NULL.
    const char *(*difference)(const struct contestant *self, const struct contestant *rival);
    // A copy of the contestant, with processes of its own. Destroy it before the original.
    struct contestant *(*copy)(const struct contestant *self);
    // Ends its processes, so that the next call gets fresh ones.
    void (*close)(struct contestant *self);
    // Frees what it holds besides, but not itself.
    void (*release)(struct contestant *self);

    bool starts_each_pass;     // as a process of its own, so nothing warms up or builds up
    double memory_slack_bytes; // how far its resident memory varies from run to run
};

// The first member of each implementation's own struct.
struct contestant {
    const struct contestant_type *type;
    struct contestant_spec spec;
    const struct catalog *catalog;
};

// Takes NULL.
static inline void contestant_close(struct contestant *contestant) {
    if (contestant != NULL && contestant->type->close != NULL) {
        contestant->type->close(contestant);
    }
}

// Takes NULL.
void contestant_destroy(struct contestant *contestant);

// Whether its variants are those of a bench executable.
static inline bool contestant_is_built_in(const struct contestant *contestant) {
    return contestant->spec.kind == CONTESTANT_BUILD;
}

// Whether it takes no batch.
static inline bool contestant_has_own_input(const struct contestant *contestant) {
    return contestant->spec.kind == CONTESTANT_GBENCH || contestant->spec.kind == CONTESTANT_SHELL;
}

// Whether it is started once for each case.
static inline bool contestant_is_program(const struct contestant *contestant) {
    return contestant->spec.kind == CONTESTANT_COMMAND || contestant->spec.kind == CONTESTANT_SOLVE;
}

// Whether it is the user's own code.
static inline bool contestant_is_users(const struct contestant *contestant) {
    enum contestant_kind kind = contestant->spec.kind;
    return kind == CONTESTANT_PROBLEM || kind == CONTESTANT_PLUGIN || kind == CONTESTANT_COMMAND ||
           kind == CONTESTANT_GBENCH || kind == CONTESTANT_SHELL;
}
