// The keeper is this executable started again, standing between bench and each program:
//
// - It adopts the program's orphans, so it can end them all, even those that left the group.
// - It outlives a bench that is killed, notices, and ends them then too.
// - It is small and idle. A child's ru_maxrss starts at the size of the process that forked it, and
//   its time would include whatever its parent was busy with.
//
// It keeps one program after another, since it takes longer to start than a short command does.
#pragma once

#include "bench/os/process.h"

#include <signal.h>

extern const char KEEPER_NAME[]; // no macro, since its use is what links the keeper in
enum { KEEPER_DESCRIPTOR = 4 };  // the socket on which it takes requests

// A request is sent once with each of these descriptors, of which the program gets the first four.
// Then come texts, each with its NUL: the folder of logs, the arguments and the environment.
enum { GIVEN_FOLDER = CHANNEL_DESCRIPTOR + 1, GIVEN_REPORT, GIVEN_COUNT };
struct keeper_request {
    size_t text_size, argument_count, variable_count;
    bool large_stack, traces;
    enum trace_kind trace_kind;
};

// On GIVEN_REPORT the keeper sends this; and when all are gone, a process_result without its texts,
// and any trace. End of file on that socket asks it to kill them.
struct keeper_start {
    uint64_t clock_ns, queued_ns; // queued_ns is its wait for a CPU until then
    pid_t id;
    int error; // errno, if the program could not be executed
};

// bench's ends of its connections to a keeper and its program; -1 where there is none.
enum { LINK_CHANNEL, LINK_KEEPER, LINK_OUTPUT, LINK_ERRORS, LINK_COUNT };

struct keeper_handle {
    pid_t id; // 0 for none
    int requests;
};

// Has a keeper start the program. `tmpdir` is its $TMPDIR, or NULL. `links` start as -1. Whatever
// is returned, the caller closes them, and releases any keeper once it has reported or died.
bool launch_program(const struct process_spec *spec, const char *tmpdir, bool with_channel,
                    struct keeper_handle *keeper, int links[LINK_COUNT], struct failure *failure);
// Sends the request to an idle keeper or a new one, which gets the CPUs of this thread. Sets errno.
bool keeper_ask(const struct keeper_request *request, const int given[GIVEN_COUNT],
                const char *text, struct keeper_handle *asked);
void keeper_release(struct keeper_handle keeper, bool is_reusable);
// Ends the idle ones, after which the CPU time of all their programs counts as bench's children's.
void keepers_end(void);

// The descendants of a keeper, as /proc shows them. Starts as {.root = ...}; free its `members`.
struct process_tree {
    pid_t root;   // not itself a member
    pid_t oldest; // unless 0, lower ids are passed over, which is quicker but may miss a member
    struct tree_member {
        pid_t id, parent;
    } * members;
    size_t count, capacity;
    uint64_t next_scan_ns; // lets process_tree_resident skip a scan
};

void process_tree_scan(struct process_tree *tree);
// Resident bytes of `known`, a member, and of the others together, with shared pages counted once;
// or anything up to `at_least`, if they are no more. It is cheap enough to call often, since new
// members are looked for only now and then.
uint64_t process_tree_resident(struct process_tree *tree, pid_t known, uint64_t at_least);
pid_t process_parent(pid_t id);
void process_name(pid_t id, char name[16]);

// Replaces `stack` with that of a stopped thread. Its unwinder starts as NULL, and lasts until an
// exec.
struct Dwfl;
void stack_read(struct Dwfl **unwinder, pid_t thread, struct buffer *stack);
void stack_forget(struct Dwfl **unwinder);

// Samples stacks for a tracer.
struct profiler {
    struct trace *trace;
    double cpus;
    struct sampled_thread *threads;
    size_t count, capacity;
    double running; // how many threads ran at the last sample
    int timers;     // how many of Google Benchmark's timers are running
    double left_ns; // time of threads that ended unsampled, given to the next new thread
    uint64_t looks;
    double looked_at, next_look;
};

struct profiler profiler_create(struct trace *trace);
// Takes a sample. Call it when clock_seconds reaches `next_look`.
void profiler_look(struct profiler *profiler);
// Returns whether the thread is to stop at its next system call, with this signal.
enum { SYSCALL_STOP = SIGTRAP | 0x80 };
bool profiler_see_stop(struct profiler *profiler, pid_t id, int status);
void profiler_see_end(struct profiler *profiler, pid_t id);

// The keeper's side of a trace. Starts with `logs` and the trace's kind set.
struct tracer {
    const char *logs; // as in process_spec, or ""
    struct trace trace;
    struct profiler profiler;
    pid_t program;
    size_t program_execs; // after the first, it is no longer the shell of the command
    pid_t piped[64];      // the latest programs of the user's that write to a pipe
    size_t piped_count;
    int fault; // the signal of the first process that crashed, or 0
    char faulty_program[16];
    char newest_program[16];
    bool saw_stop_signal; // some process was asked to end
};

// Call the first in the keeper, and if it succeeds, the second in the program before its exec.
bool tracer_attach(struct tracer *tracer, pid_t program);
void tracer_install_filter(enum trace_kind kind);
long tracer_request(int what, pid_t id, uintptr_t address, uintptr_t data);
// Reads what it can, which for a text is up to the end of its page at least.
bool tracer_read(pid_t id, uint64_t address, void *bytes, size_t size);
// Lets the process go on.
void tracer_see_stop(struct tracer *tracer, pid_t id, int status);
// Before the process is reaped.
void tracer_see_end(struct tracer *tracer, const siginfo_t *end);
