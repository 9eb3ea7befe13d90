#include "bench/os/cgroup.h"

#include "bench/os/system_file.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static uint64_t number_in(const char *folder, const char *name, int skipped) {
    struct system_file file;
    return system_file_read(&file, "%s/%s", folder, name) ? system_file_number(file.text, skipped)
                                                          : 0;
}

static void lower(uint64_t *limit, uint64_t value) {
    if (value != 0 && value < *limit) {
        *limit = value;
    }
}

static uint64_t cpus_of(uint64_t quota, uint64_t period) {
    return period ? quota / period + (quota % period != 0) : 0;
}

// Whether it is in the list, which ends at a colon.
static bool has_controller(const char *list, const char *name) {
    for (size_t length; *list != ':'; list += length + (list[length] == ',')) {
        length = strcspn(list, ",:");
        if (length == strlen(name) && strncmp(list, name, length) == 0) {
            return true;
        }
    }
    return false;
}

// Version 2 names no controllers. Version 1 has a hierarchy for each, and most hold no limit.
static void apply_group(const char *folder, const char *controllers, struct cgroup_limits *limits) {
    if (*controllers == ':') {
        lower(&limits->cpus,
              cpus_of(number_in(folder, "cpu.max", 0), number_in(folder, "cpu.max", 1)));
        lower(&limits->memory_bytes, number_in(folder, "memory.max", 0));
    }
    if (has_controller(controllers, "cpu")) {
        lower(&limits->cpus, cpus_of(number_in(folder, "cpu.cfs_quota_us", 0),
                                     number_in(folder, "cpu.cfs_period_us", 0)));
    }
    if (has_controller(controllers, "memory")) {
        lower(&limits->memory_bytes, number_in(folder, "memory.limit_in_bytes", 0));
    }
}

// A line is "ID:CONTROLLERS:PATH". Every group up to the root counts; in a container, the root may
// be the only one that can be seen.
static void apply_line(const char *line, const char *mount, struct cgroup_limits *limits) {
    const char *controllers = line + strcspn(line, ":\n");
    if (*controllers++ != ':') {
        return;
    }
    int controllers_length = (int)strcspn(controllers, ":\n");
    const char *path = controllers + controllers_length;
    if (*path++ != ':') {
        return;
    }
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s/%.*s%.*s", mount, controllers_length, controllers,
                 (int)strcspn(path, "\n"), path) >= PATH_MAX) {
        return;
    }
    char *below_root = folder + strlen(mount) + 1 + controllers_length;
    apply_group(folder, controllers, limits);
    for (char *slash; (slash = strrchr(below_root, '/'));) {
        *slash = '\0';
        apply_group(folder, controllers, limits);
    }
}

struct cgroup_limits cgroup_limits(const char *membership, const char *mount) {
    struct cgroup_limits limits = {UINT64_MAX, UINT64_MAX};
    for (const char *line = membership; *line;) {
        apply_line(line, mount, &limits);
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    return limits;
}
