// The keeper is this executable started again, standing between bench and each program:
//
// - It adopts the program's orphans, so it can end them all, even those that left the group.
// - It outlives a bench that is killed, notices, and ends them then too.
// - It is small and idle. A child's ru_maxrss starts at the size of the process that forked it, and
//   its time would include whatever its parent was busy with.
//
// Its arguments are KEEPER_NAME, the stack ("large" or "usual"), the folder, and the program's own.
// On KEEPER_DESCRIPTOR it sends one keeper_start, and one keeper_end when all are gone. End of file
// on that socket asks it to kill them.
#pragma once

#include <stdint.h>
#include <sys/types.h>

extern const char KEEPER_NAME[];
enum { KEEPER_DESCRIPTOR = 4 };

struct keeper_start {
    uint64_t clock_ns, queued_ns; // the second is how long it had waited for a CPU by then
    pid_t id;
    int error; // errno, if the program could not be executed
};

struct keeper_end {
    uint64_t wall_ns, cpu_ns, peak_memory_bytes;
    uint64_t first_thread_ns, queued_ns, sleeps;
    int64_t wait_status;
};
