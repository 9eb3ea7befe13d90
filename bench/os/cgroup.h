// The limits that control groups of either version put on this process.
#pragma once

#include <stdint.h>

// UINT64_MAX where there is none.
struct cgroup_limits {
    uint64_t cpus, memory_bytes;
};

// `membership` is the text of /proc/self/cgroup, and `mount` the folder that holds the hierarchies.
struct cgroup_limits cgroup_limits(const char *membership, const char *mount);
