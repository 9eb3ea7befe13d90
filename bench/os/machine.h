// This machine: its clocks, its CPUs and memory, and how much of them this process may use.
#pragma once

#include "bench/base/text.h"

#include <time.h>

// Of any clock; 0 if it cannot be read.
uint64_t clock_read_ns(clockid_t clock);
// Monotonic, from an arbitrary start.
uint64_t clock_ns(void);
double clock_seconds(void);
// The CPU time so far of RUSAGE_SELF or RUSAGE_CHILDREN.
double clock_cpu_seconds(int who);
// The time of day in UTC, as "2026-01-31T23:59:59Z".
struct short_text clock_timestamp(void);

// The model, or else the architecture.
struct phrase machine_cpu_name(void);
// OMP_PROC_BIND ties a program's first thread to one CPU as it loads, and children would inherit
// that. This gives the calling thread all of OpenMP's places again.
void machine_unbind_thread(void);
// Ties the calling thread, and the processes that it starts from now on, to the CPU that it is on.
// Where that is not allowed, nothing changes.
void machine_confine(void);
void machine_release(void);

// The least that affinity, the cgroup's quota (rounded up) and OMP_NUM_THREADS allow, and no more
// than the system can start.
int machine_threads(void);
// The least that the machine, the cgroup and the limits on address space and data allow.
uint64_t machine_memory_bytes(void);
// 80% of that, which leaves room for everything else.
uint64_t machine_memory_budget(void);

// The limits that control groups of either version set; UINT64_MAX where there is none.
struct cgroup_limits {
    uint64_t cpus, memory_bytes;
};

// `membership` is the text of /proc/self/cgroup, and `mount` the folder that holds the hierarchies.
struct cgroup_limits cgroup_limits(const char *membership, const char *mount);

// CPU seconds so far: of the whole machine, those of them that were not idle, and those of bench
// and the processes that it has seen end.
struct machine_load {
    double all, busy, own;
};

struct machine_load machine_load_now(void);
// The share of all CPUs that other programs have used since then, or 0 if that is too soon to tell.
double machine_others_share(struct machine_load since);

// How many of `wanted` OpenMP threads, the caller included, the system would run now. OpenMP itself
// cannot report that one failed to start: libgomp exits with 1, which would mean a regression.
int threads_available(int wanted);
// Makes `threads` the size of OpenMP's teams. Resources can still run out later, so until
// threads_release any call of exit removes the scratch folders and ends with OUTCOME_CANNOT.
void threads_guard(int threads);
void threads_release(void);

// LLVM's OpenMP keeps a file in /dev/shm for each process, and removes it only at a normal exit. A
// process that will be killed removes it at once with this.
void threads_unregister(void);
