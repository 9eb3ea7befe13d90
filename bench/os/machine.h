// What this machine is, and how much of it this process may use.
#pragma once

#include <sched.h>
#include <stdint.h>

struct cpu_name {
    char text[128];
};

// The model, or else the architecture.
struct cpu_name machine_cpu_name(void);
// The CPUs that bench was started on, even if OMP_PROC_BIND has since tied this thread to one.
// Empty if they are unknown.
void machine_cpus(cpu_set_t *cpus);
// The least that affinity, the cgroup's quota (rounded up) and OMP_NUM_THREADS allow.
int machine_threads(void);
// The least that the machine, the cgroup and the limits on address space and data allow.
uint64_t machine_memory_bytes(void);
