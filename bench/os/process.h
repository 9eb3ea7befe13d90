// The one way to start a program. Each runs under a keeper (keeper.h), in a process group of its
// own, and nothing that it started outlives it or bench. Different threads may run different
// processes at once.
//
// A function returns false only when bench itself cannot go on, which includes a program that
// cannot be executed, or when a stop signal has arrived. The process is then gone.
#pragma once

#include "bench/base/text.h"
#include "bench/os/trace.h"

#include <sys/types.h>

// A list that ends in NULL, for `argv` and `environment`.
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
// A new such list, in the arena: `count` words, and then the list `others`, if any.
const char **words_join(struct arena **arena, const char *const *first, size_t count,
                        const char *const *others);
// What git sets for a hook, to name the repository that it works on.
#define GIT_LOCATION_VARIABLES                                                                     \
    "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY",        \
        "GIT_PREFIX"

struct process_spec {
    const char *const *argv; // ends in NULL; argv[0] is looked up in PATH
    // Changes to bench's environment, ending in NULL; or NULL. "NAME=value" sets, "NAME" removes,
    // and "PREFIX*" removes all that start so. Later entries win.
    const char *const *environment;
    const char *folder; // to run in, which $PWD and $OLDPWD then name; or NULL
    const void *input;  // its standard input, given as a file so that it need not be read
    size_t input_size;
    // Bytes of standard output to keep; more is PROCESS_FLOODED. With 0, standard output goes where
    // standard error goes.
    size_t output_limit;
    bool discards_output; // standard output goes nowhere
    bool digests_output;  // output past the limit is no flood, and only enters the digest
    bool large_stack;
    // Gives it a $TMPDIR that is removed after it, since a compiler that is killed cannot clean up.
    bool private_tmpdir;
    bool runs_in_tmpdir; // in that $TMPDIR, and not in `folder`
    // Unless NULL, the run is added to this when it ends, and a crash of any of its processes is
    // the program's. Such a run is slower, and its time limit allows for that.
    struct trace *trace;
    // For a traced run: a folder in which each process writes a log named after its id. Before an
    // exec can overwrite that log, it gets another name.
    const char *logs;
};

// Names the real path of the folder that holds copies of the user's repository. A program that
// starts within it gets nothing that would lead git to the user's own, as a hook's variables do.
void process_set_copies_folder(const char *folder);

// 0 means no limit.
struct process_limits {
    double seconds;
    uint64_t memory_bytes; // resident, over the process and its descendants
};

enum process_end {
    PROCESS_RUNNING,
    PROCESS_EXITED,    // `code` is its exit status
    PROCESS_SIGNALLED, // `code` is the signal
    PROCESS_TIMED_OUT,
    PROCESS_OUT_OF_MEMORY,
    PROCESS_FLOODED,
};

enum { PROCESS_ERRORS_KEPT = 16384 };

struct process_result {
    enum process_end end;
    int code;
    struct process_limits limits; // those in force when it ended
    double wall_ns, cpu_ns;
    double system_ns;           // the part of cpu_ns in the kernel
    double first_thread_ns;     // the part of cpu_ns that is not other threads' or children's
    double queued_ns;           // the part of wall_ns in which its first thread waited for a CPU
    uint64_t sleeps;            // times that any of them gave up a CPU of its own accord
    uint64_t peak_memory_bytes; // of all its processes together
    // Of a traced run, or "": another process that crashed, and one whose work was not waited for.
    char crashed[16], left_running[16];
    uint64_t output_digest, output_bytes; // if the digest was asked for
    struct buffer output;
    struct buffer errors; // standard error; past PROCESS_ERRORS_KEPT bytes, its start and its end
};

// Runs a program to its end. `limits` may be NULL. Free the result whatever is returned.
bool process_run(const struct process_spec *spec, const struct process_limits *limits,
                 struct process_result *result, struct failure *failure);
void process_result_free(struct process_result *result);

// Whether it exited with status 0.
bool process_succeeded(const struct process_result *result);

// One line such as "killed by SIGSEGV (Segmentation fault)", then the start and the end of its
// standard error, if any.
struct phrase process_describe(const struct process_result *result);

// A long-lived process, which finds a stream socket at CHANNEL_DESCRIPTOR.
struct process;

bool process_start(const struct process_spec *spec, struct process **process,
                   struct failure *failure);
// Both move exactly `size` bytes within `limits` (which may be NULL), counted from the call. If the
// process dies or passes a limit first, it is ended and they still return true: see process_ended.
// `descriptor`, unless it is -1, is lent along with the bytes.
bool process_send(struct process *process, const void *bytes, size_t size, int descriptor,
                  const struct process_limits *limits, struct failure *failure);
bool process_receive(struct process *process, void *bytes, size_t size,
                     const struct process_limits *limits, struct failure *failure);
enum { PROCESSES_AT_ONCE = 2 };
// Closes the channels of up to that many, and waits for them to exit, each within its own limits.
// All are watched together, so that none stalls on a full pipe or grows unseen.
bool process_finish_all(struct process *const *processes, const struct process_limits *limits,
                        size_t count, struct failure *failure);
// NULL while it runs. The result belongs to the process.
const struct process_result *process_ended(const struct process *process);
// Kills it if it still runs, and returns when all its descendants are gone. Takes NULL.
void process_free(struct process *process);

// channel.c: that socket, which carries bytes, and descriptors with them.

enum { CHANNEL_DESCRIPTOR = 3 };

// Blocks until `size` bytes have come, and returns false if the other side has gone.
// `*descriptor` starts as -1, and gets one that comes with the bytes. With NULL, none is accepted.
bool channel_receive(int channel, void *bytes, size_t size, int *descriptor);

// One send(2) that does not block. `descriptor` is -1 for none.
ssize_t channel_send_some(int channel, const void *bytes, size_t size, int descriptor);
