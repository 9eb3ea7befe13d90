#include "bench/worker/internal.h"

#include "bench/os/files.h"
#include "bench/os/machine.h"

#include <glob.h>
#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>

static double time_queued(void) {
    glob_t threads = {0};
    glob("/proc/self/task/*/schedstat", 0, NULL, &threads);
    double total = threads.gl_pathc > 0 ? 0 : NAN;
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        total += (double)system_file_number(system_file_read("%s", threads.gl_pathv[i]).text, 1);
    }
    globfree(&threads);
    return total;
}

struct cpu_usage cpu_usage_clocks(void) {
    struct cpu_usage usage = {.thread_ns = (double)clock_read_ns(CLOCK_THREAD_CPUTIME_ID),
                              .queued_ns = NAN};
    usage.process_ns = (double)clock_read_ns(CLOCK_PROCESS_CPUTIME_ID);
    usage.later_thread_ns = (double)clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
    return usage;
}

struct cpu_usage cpu_usage_now(void) {
    double queued_ns = time_queued();
    struct rusage own = {0};
    getrusage(RUSAGE_THREAD, &own);
    struct cpu_usage usage = cpu_usage_clocks();
    usage.queued_ns = queued_ns;
    usage.sleeps = own.ru_nvcsw;
    return usage;
}

bool cpu_usage_threaded(struct cpu_usage before, struct cpu_usage after) {
    // The thread's span encloses the process's, so an interrupt between two readings is not taken
    // for another thread's work.
    const double slack_ns = 20e3, all_ns = after.process_ns - before.process_ns;
    return all_ns - (after.later_thread_ns - before.thread_ns) > slack_ns + 0.02 * all_ns;
}

double cpu_usage_wait(struct cpu_usage before, struct cpu_usage after, struct timing pass,
                      uint64_t passes, int threads) {
    double off_cpu = fmax(0, pass.wall_ns - pass.cpu_ns);
    // A lone thread that never slept was kept waiting whenever it did not run. This also covers a
    // hypervisor's and a cgroup's pauses, which the scheduler's own count leaves out.
    if (threads == 1 && after.sleeps == before.sleeps) {
        return off_cpu;
    }
    double queued = (after.queued_ns - before.queued_ns) / (double)passes / threads;
    return threads == 1 && queued > off_cpu ? off_cpu : queued;
}

static int64_t own_size(const char *file, const char *label) {
    return system_file_size(system_file_read("/proc/self/%s", file).text, label);
}

// Where this fails the peak is the process's highest so far, which is still an upper bound.
void resident_peak_reset(void) {
    system_file_write("/proc/self/clear_refs", "5");
}

// Not ru_maxrss, which can include the parent's memory.
int64_t resident_peak(void) {
    return own_size("status", "VmHWM:");
}

// Counted page by page, unlike the figures in `status`. Code and the input are not among them.
static int64_t anonymous_bytes(void) {
    return own_size("smaps_rollup", "Anonymous:");
}

int64_t touched_begin(void) {
    // Freed blocks then stay resident, as glibc keeps them for a program that has warmed up, and
    // can be counted at the end.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, INT32_MAX);
    malloc_trim(0);
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    resident_peak_reset();
    return anonymous_bytes();
}

int64_t touched_end(int64_t begun) {
    // The kernel's record of the peak is only about this exact.
    enum { PEAK_ERROR = 256 << 10 };
    int64_t held = anonymous_bytes();
    int64_t released = resident_peak() - own_size("status", "VmRSS:");
    if (begun < 0 || held < 0) {
        return -1;
    }
    return (held > begun ? held - begun : 0) + (released > PEAK_ERROR ? released : 0);
}

static void *counted_allocate(void *state, size_t bytes) {
    struct meter *meter = state;
    uint64_t held = meter->held;
    do {
        if (bytes > meter->limit - held) {
            meter->refused = true;
            return NULL;
        }
    } while (!atomic_compare_exchange_weak(&meter->held, &held, held + bytes));
    held += bytes;

    uint64_t peak = meter->peak;
    while (peak < held && !atomic_compare_exchange_weak(&meter->peak, &peak, held)) {
    }
    void *block = malloc(bytes);
    if (block == NULL) {
        meter->held -= bytes;
    }
    return block;
}

static void counted_release(void *state, void *block, size_t bytes) {
    struct meter *meter = state;
    free(block);
    meter->held -= bytes;
}

kr_context meter_context(struct meter *meter) {
    return (kr_context){
        .allocate = counted_allocate, .release = counted_release, .state = meter, .threads = 1};
}
