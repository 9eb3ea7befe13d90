#include "bench/os/machine.h"

#include "bench/os/files.h"
#include "bench/os/keeper.h"

#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

// The value in a line "KEY   : value", or "".
static struct phrase cpu_fact(const char *key) {
    struct system_file info = system_file_read("/proc/cpuinfo");
    struct phrase value = {""};
    const char *line = strstr(info.text, key);
    sscanf(line != NULL ? line : "", "%*[^:]:%*[ \t]%127[^\n]", value.text);
    return value;
}

struct phrase machine_cpu_name(void) {
    struct phrase name = cpu_fact("model name"), part = cpu_fact("CPU part");
    struct utsname system;
    uname(&system);
    if (*name.text == '\0' && *part.text != '\0') { // Arm gives only numbers
        return phrase_of("%s implementer %s part %s", system.machine,
                         cpu_fact("CPU implementer").text, part.text);
    }
    return *name.text != '\0' ? name : phrase_of("%s", system.machine);
}

static _Thread_local bool confined;
static _Thread_local cpu_set_t cpus_before;

void machine_confine(void) {
    int cpu = sched_getcpu();
    if (!confined && cpu >= 0 && sched_getaffinity(0, sizeof cpus_before, &cpus_before) == 0) {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET((size_t)cpu, &one);
        confined = sched_setaffinity(0, sizeof one, &one) == 0;
    }
}

void machine_release(void) {
    if (confined) {
        sched_setaffinity(0, sizeof cpus_before, &cpus_before);
        confined = false;
    }
}

void machine_unbind_thread(void) {
    if (confined ||
        !(getenv("OMP_PROC_BIND") || getenv("OMP_PLACES") || getenv("GOMP_CPU_AFFINITY"))) {
        return;
    }
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    for (int place = 0; place < omp_get_num_places(); place++) {
        int count = omp_get_place_num_procs(place), *ids = xcalloc((size_t)count, sizeof *ids);
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < count; i++) {
            CPU_SET((size_t)ids[i], &cpus);
        }
        free(ids);
    }
    sched_setaffinity(0, sizeof cpus, &cpus); // an empty set is refused
}

static uint64_t smaller(uint64_t first, uint64_t second) {
    return first < second ? first : second;
}

// UINT64_MAX if the file sets no limit.
static uint64_t limit_in(const char *folder, const char *name, int skipped) {
    uint64_t limit = system_file_number(system_file_read("%s/%s", folder, name).text, skipped);
    return limit > 0 ? limit : UINT64_MAX;
}

// Version 2 names no controllers. Version 1 has a hierarchy for each, and most hold no limit.
static void apply_cgroup(const char *folder, bool is_v2, struct cgroup_limits *limits) {
    uint64_t quota = limit_in(folder, is_v2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota != UINT64_MAX) {
        uint64_t period = limit_in(folder, is_v2 ? "cpu.max" : "cpu.cfs_period_us", is_v2);
        limits->cpus = smaller(limits->cpus, (quota - 1) / period + 1);
    }
    uint64_t bytes = limit_in(folder, is_v2 ? "memory.max" : "memory.limit_in_bytes", 0);
    limits->memory_bytes = smaller(limits->memory_bytes, bytes);
}

// A line is "ID:CONTROLLERS:PATH". Every group up to the root counts; in a container, the root may
// be the only one that can be seen.
struct cgroup_limits cgroup_limits(const char *membership, const char *mount) {
    struct cgroup_limits limits = {UINT64_MAX, UINT64_MAX};
    char *lines = xstrdup(membership);
    for (char *rest = lines, *line; (line = strsep(&rest, "\n")) != NULL;) {
        strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        for (char *end = line ? strchr(line, '\0') : NULL; end != NULL; end = strrchr(line, '/')) {
            *end = '\0';
            apply_cgroup(path_format("%s/%s%s", mount, controllers, line).text,
                         *controllers == '\0', &limits);
        }
    }
    free(lines);
    return limits;
}

static struct cgroup_limits own_cgroup_limits(void) {
    static _Thread_local struct cgroup_limits known;
    if (known.cpus == 0) {
        known = cgroup_limits(system_file_read("/proc/self/cgroup").text, "/sys/fs/cgroup");
    }
    return known;
}

static int allowed_threads(void) {
    // OpenMP counts the CPUs of the affinity mask as it was before any binding.
    uint64_t threads = smaller((uint64_t)omp_get_num_procs(), own_cgroup_limits().cpus);
    threads = smaller(threads, (uint64_t)omp_get_thread_limit());
    const char *setting = getenv("OMP_NUM_THREADS");
    long asked = setting ? strtol(setting, NULL, 10) : 0;
    return (int)(asked > 0 ? smaller(threads, (uint64_t)asked) : threads);
}

int machine_threads(void) {
    // Only the most so far is tried, since OpenMP's idle threads would count against a new trial.
    static _Atomic int tried, started;
    int allowed = allowed_threads();
    if (allowed > tried) {
        started = threads_available(allowed);
        tried = allowed;
    }
    return allowed < started ? allowed : started;
}

uint64_t machine_memory_bytes(void) {
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    bytes = smaller(bytes, own_cgroup_limits().memory_bytes);
    struct rlimit space = {.rlim_cur = RLIM_INFINITY}, data = space;
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return smaller(bytes, smaller(space.rlim_cur, data.rlim_cur));
}

uint64_t machine_memory_budget(void) {
    return machine_memory_bytes() / 5 * 4;
}

struct machine_load machine_load_now(void) {
    // After "cpu" and two spaces.
    enum { USER = 2, NICE, SYSTEM, IDLE, IO_WAIT };
    keepers_end();
    double own = clock_cpu_seconds(RUSAGE_SELF) + clock_cpu_seconds(RUSAGE_CHILDREN);
    struct machine_load load = {.own = own};
    struct system_file ticks = system_file_read("/proc/stat");
    for (int field = USER; field <= IO_WAIT; field++) {
        double seconds =
            (double)system_file_number(ticks.text, field) / (double)sysconf(_SC_CLK_TCK);
        load.all += seconds;
        load.busy += field < IDLE ? seconds : 0;
    }
    return load;
}

double machine_others_share(struct machine_load since) {
    const double least_seconds = 0.5; // the system counts in hundredths
    struct machine_load now = machine_load_now();
    double all = now.all - since.all;
    return all < least_seconds ? 0 : (now.busy - since.busy - (now.own - since.own)) / all;
}

uint64_t clock_read_ns(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t clock_ns(void) {
    return clock_read_ns(CLOCK_MONOTONIC);
}

double clock_seconds(void) {
    return (double)clock_ns() / 1e9;
}

double clock_cpu_seconds(int who) {
    struct rusage usage = {0};
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

struct short_text clock_timestamp(void) {
    struct short_text timestamp = {""};
    strftime(timestamp.text, sizeof timestamp.text, "%Y-%m-%dT%H:%M:%SZ",
             gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    return timestamp;
}
