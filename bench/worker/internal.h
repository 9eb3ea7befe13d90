// What the files of a worker process share. Each part below names the file that holds it.
#pragma once

#include "bench/problems/buffer/user_problem.h"
#include "bench/worker/catalog.h"
#include "bench/worker/peer.h"
#include "bench/worker/protocol.h"
#include "bench/worker/timer.h"
#include "kernels/context.h"

#include <kernelrace_problem.h>
#include <stdatomic.h>

// guard.c: signal handlers that print why a worker dies.

enum guarded_part {
    GUARD_BATCH,
    GUARD_BEFORE_INPUT,
    GUARD_INPUT,
    GUARD_AFTER_INPUT,
    GUARD_BEFORE_OUTPUT,
    GUARD_OUTPUT,
    GUARD_AFTER_OUTPUT,
    GUARDED_PARTS
};
// From now on, a fault within these bytes is explained on standard error before it ends the
// process. Each part holds one range at a time.
void guard_part(enum guarded_part part, const void *bytes, size_t size);

// Until it is called with NULL, any fault is explained by this line. So is taking more than
// `seconds`, unless that is 0. The watchdog must be off meanwhile.
void guard_explain_faults(const char *line, double seconds);

// Ends the process by SIGALRM if `seconds` go by without a call of watchdog_feed; it may take two
// seconds more to notice. A sample has many passes, so a deadline for all of them would come far
// too late. 0 turns it off.
void watchdog_set(double seconds);
void watchdog_feed(void);

extern uint64_t watchdog_countdown;

// Feeds the watchdog less and less often while passes are short, to save reading the clock.
static inline void watchdog_count_pass(void) {
    if (--watchdog_countdown == 0) {
        watchdog_feed();
    }
}

// guard_pages.c: runs a user's code on buffers that lie between pages which it may not touch.
//
// A buffer must start at a multiple of 64, so it cannot always end at a page. The code therefore
// runs twice, with its buffers against the pages before them and against those after. The up to 63
// bytes that are left over hold poison, so that a write there shows, and a read changes the output.

// Starts as {0}, and grows as the cases need.
struct guard_pages {
    struct guarded_room {
        uint8_t *bytes;
        size_t size;
    } input, output;
};

// Both return false for lack of memory, and set `*fault` to a sentence if the code misbehaved in a
// way that did not end the process.

// Solves the case on copies of its buffers, and copies back the first output that is not as
// `expected`. Without that, it runs only once, against the pages after the buffers.
bool guarded_solve(struct guard_pages *pages, kr_status (*solve)(const kr_case *),
                   const kr_case *real, const void *expected, kr_status *status,
                   const char **fault);
// Generates `size` bytes into `input`, which must be the same both times.
bool guarded_generate(struct guard_pages *pages, const kr_problem *problem, const kr_recipe *recipe,
                      void *input, size_t size, const char **fault);
void guard_pages_free(struct guard_pages *pages);

// The first case of a pass without guard pages whose output has an overwritten gap after it, or
// else the number of cases.
size_t find_overrun(const struct batch *batch, const uint8_t *outputs);

// usage.c: what this process uses during some passes.

// What a built-in kernel allocates. Starts with only `limit` set.
struct meter {
    uint64_t limit;
    _Atomic uint64_t held, peak;
    atomic_bool refused; // a request would have passed the limit
};

// Counts what a kernel allocates, and refuses what would pass the limit. Counting costs time, so
// timed passes use kr_heap_context.
kr_context meter_context(struct meter *meter);

// Totals so far, as the operating system tells them.
struct cpu_usage {
    double thread_ns, process_ns, later_thread_ns; // read in this order
    double queued_ns; // ready to run but without a CPU, over all threads; NAN if not known
    long sleeps;      // times that this thread gave up its CPU of its own accord
};

struct cpu_usage cpu_usage_now(void);
// Only the two CPU times, which is quicker and allocates nothing.
struct cpu_usage cpu_usage_clocks(void);
// Whether threads other than the caller's did a part of the work between the two.
bool cpu_usage_threaded(struct cpu_usage before, struct cpu_usage after);
// How long each of `passes` passes on `threads` threads waited for a CPU; NAN if not known.
double cpu_usage_wait(struct cpu_usage before, struct cpu_usage after, struct timing pass,
                      uint64_t passes, int threads);

// This process's peak resident memory since the last reset, or -1.
void resident_peak_reset(void);
int64_t resident_peak(void);

// Between these two calls, how much memory the process touches that it did not hold before, or -1.
// The first changes how malloc works, so the process is then of no use for timing.
int64_t touched_begin(void);
int64_t touched_end(int64_t begun);

// user_code.c: a user's problem, whose code runs nowhere but in a worker.

// Starts as {0}, and must not move. A loaded library stays until the process exits.
struct user_code {
    const kr_problem *definition;
    struct user_problem user; // without `fill`
};

// Fails with OUTCOME_BAD_INPUT if the library is no problem, or a field of it is wrong.
bool user_code_load(struct user_code *code, const char *path, struct failure *failure);

// Does one step on the batch that bench is building in `descriptor`, and returns the reply.
json_t *user_code_fill(const struct user_code *code, enum fill_step step, int descriptor);

// Replaces each output that `matches` accepts by the reference's own bytes, so that from here on
// right outputs are equal ones, with equal digests. In the first that it does not accept, the start
// that is within the tolerance is replaced too, so that the first difference is one that counts.
void user_code_apply_tolerance(const struct user_code *code, const struct batch *batch,
                               void *outputs, double seconds);

// runner.c: one pass of a kernel over a batch, on OpenMP's threads.

struct job {
    enum {
        JOB_SPREAD,     // the runner spreads the cases over the threads
        JOB_THREADED,   // the kernel uses the threads within each case
        JOB_PEER,       // the peer chooses how to use the threads
        JOB_READ_FLOOR, // no answers
    } style;
    const struct batch *batch;
    int threads;
    struct solver solver;
    kr_context context;          // its `threads` is set by the runner
    const struct module *module; // of a peer
    void *answers;               // in the problem's own form
    // If set, a job on one thread keeps one plus the index of its current case here.
    volatile uint64_t *progress;
    // If this is set too, such a job on a user's problem runs between guard pages, and a fault that
    // they find is put here.
    const char **fault;
};

kr_status job_pass(const struct job *job);

// Starts the threads, so that a pass finds them awake. Returns how many OpenMP gave.
int team_wake(int threads);
// Ends them, so that none spins while another process is measured.
void team_dismiss(int threads);

// module.c: what a worker runs, which is the built-in variants or one plugin, peer or user's
// problem.

// Starts as {0}, which is the built-in variants. A loaded one stays until the process exits.
struct module {
    void *library;
    struct user_code problem; // set if its variants are what the library offers
    const struct peer *peer;  // set for a peer
    kr_grid *grids;           // the peer's view of the batch
    void *peer_state;
    int peer_threads; // what `peer_state` was prepared for, or 0
};

// `kind` is "plugin", "peer" or "problem". A plugin that is only a problem is loaded as one.
bool module_load(struct module *module, const char *kind, const char *path,
                 struct failure *failure);
void module_catalog(const struct module *module, struct catalog *catalog);

// Sets what the job is to run, given its batch. False if there is no such kernel, and also, with a
// failure, if the kernels' placement does not load.
bool module_choose(const struct module *module, const json_t *request, struct job *job,
                   struct failure *failure);
// Does a peer's untimed work, unless that is done already.
kr_status module_prepare(struct module *module, const struct batch *batch, int threads);
// Call before the batch goes.
void module_forget_batch(struct module *module);

// Loads Google Benchmark, once. NULL if that fails.
timer_function *timer_load(struct failure *failure);

// requests.c: the requests that run a kernel (protocol.h).

// Starts as {0}.
struct worker_state {
    struct module module;
    struct user_code user; // the batch's problem, if that is a user's
    struct batch batch;    // its `problem` is NULL until one is loaded
    void *answers;         // in the problem's own form
    // The last digests of `answers`: of their raw bytes, and as the report's answer_hash.
    uint64_t raw_digest, digest;
};

// Returns the reply. `descriptor` is borrowed, or -1.
json_t *serve_on_batch(struct worker_state *worker, const json_t *request, int descriptor);

json_t *reply_with(const char *status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Valgrind counts from a call of the first to a call of the second. The executable exports them,
// so that their names survive stripping.
void kr_count_begin(void);
void kr_count_end(void);
