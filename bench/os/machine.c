#include "bench/os/machine.h"

#include "bench/base/memory.h"
#include "bench/os/files.h"

#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

// The length of the value in a line "KEY   : value", or 0.
static int find_value(const char *text, const char *key, const char **value) {
    const char *line = strstr(text, key);
    *value = line ? strchr(line, ':') : NULL;
    if (!*value) {
        return 0;
    }
    *value += 1 + strspn(*value + 1, " \t");
    return (int)strcspn(*value, "\n");
}

struct cpu_name machine_cpu_name(void) {
    struct cpu_name name;
    struct system_file info = system_file_read("/proc/cpuinfo");
    struct utsname system;
    const char *architecture = uname(&system) == 0 ? system.machine : "unknown";
    const char *model, *maker, *part;
    int model_length = find_value(info.text, "model name", &model);
    int maker_length = find_value(info.text, "CPU implementer", &maker);
    int part_length = find_value(info.text, "CPU part", &part);
    if (model_length) {
        snprintf(name.text, sizeof name.text, "%.*s", model_length, model);
    } else if (maker_length && part_length) { // Arm gives only numbers
        snprintf(name.text, sizeof name.text, "%s implementer %.*s part %.*s", architecture,
                 maker_length, maker, part_length, part);
    } else {
        snprintf(name.text, sizeof name.text, "%s", architecture);
    }
    return name;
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
        int ids[CPU_SETSIZE];
        int count = omp_get_place_num_procs(place);
        if (count > CPU_SETSIZE) {
            return;
        }
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < count; i++) {
            CPU_SET((size_t)ids[i], &cpus);
        }
    }
    if (CPU_COUNT(&cpus) > 0) {
        sched_setaffinity(0, sizeof cpus, &cpus);
    }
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
static void apply_cgroup(const char *folder, const char *controllers,
                         struct cgroup_limits *limits) {
    bool is_v2 = *controllers == '\0';
    uint64_t quota = is_v2 || strstr(controllers, "cpu")
                         ? limit_in(folder, is_v2 ? "cpu.max" : "cpu.cfs_quota_us", 0)
                         : UINT64_MAX;
    if (quota != UINT64_MAX) {
        uint64_t period = limit_in(folder, is_v2 ? "cpu.max" : "cpu.cfs_period_us", is_v2);
        limits->cpus = smaller(limits->cpus, (quota - 1) / period + 1);
    }
    if (is_v2 || strstr(controllers, "memory")) {
        const char *name = is_v2 ? "memory.max" : "memory.limit_in_bytes";
        limits->memory_bytes = smaller(limits->memory_bytes, limit_in(folder, name, 0));
    }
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
            char *folder = xasprintf("%s/%s%s", mount, controllers, line);
            apply_cgroup(folder, controllers, &limits);
            free(folder);
        }
    }
    free(lines);
    return limits;
}

static struct cgroup_limits own_cgroup_limits(void) {
    return cgroup_limits(system_file_read("/proc/self/cgroup").text, "/sys/fs/cgroup");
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
