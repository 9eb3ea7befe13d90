#include "bench/worker/internal.h"

#include "bench/os/files.h"

#include <dirent.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <time.h>

static double read_clock(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double time_queued(void) {
    DIR *threads = opendir("/proc/self/task");
    if (threads == NULL) {
        return NAN;
    }
    double total = NAN;
    for (const struct dirent *thread; (thread = readdir(threads)) != NULL;) {
        struct system_file file = system_file_read("/proc/self/task/%s/schedstat", thread->d_name);
        if (file.exists && thread->d_name[0] != '.') {
            total = fmax(total, 0) + (double)system_file_number(file.text, 1);
        }
    }
    closedir(threads);
    return total;
}

struct cpu_usage cpu_usage_clocks(void) {
    struct cpu_usage usage = {.thread_ns = read_clock(CLOCK_THREAD_CPUTIME_ID), .queued_ns = NAN};
    usage.process_ns = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    usage.later_thread_ns = read_clock(CLOCK_THREAD_CPUTIME_ID);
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

// A line such as "VmHWM: 1234 kB", in bytes, or -1.
static int64_t read_size(const char *path, const char *label) {
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return -1;
    }
    int64_t bytes = -1;
    char line[256];
    while (bytes < 0 && fgets(line, sizeof line, file) != NULL) {
        if (strncmp(line, label, strlen(label)) == 0) {
            bytes = strtoll(line + strlen(label), NULL, 10) * 1024;
        }
    }
    fclose(file);
    return bytes;
}

// Where this fails the peak is the process's highest so far, which is still an upper bound.
void resident_peak_reset(void) {
    system_file_write("/proc/self/clear_refs", "5");
}

// Not ru_maxrss, which can include the parent's memory.
int64_t resident_peak(void) {
    return read_size("/proc/self/status", "VmHWM:");
}

// Counted page by page, unlike the figures in `status`. Code and the input are not among them.
static int64_t anonymous_bytes(void) {
    return read_size("/proc/self/smaps_rollup", "Anonymous:");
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
    int64_t released = resident_peak() - read_size("/proc/self/status", "VmRSS:");
    if (begun < 0 || held < 0) {
        return -1;
    }
    return (held > begun ? held - begun : 0) + (released > PEAK_ERROR ? released : 0);
}
