// OpenMP cannot report that a thread failed to start: libgomp exits with status 1, which to bench's
// callers means a regression. So bench finds out beforehand how many threads it can have.
#pragma once

// How many of `wanted` OpenMP threads, the caller included, the system would run now.
int threads_available(int wanted);

// Makes `threads` the size of OpenMP's teams. Resources can still run out later, so until
// threads_release any call of exit removes the scratch folders and ends with OUTCOME_CANNOT.
void threads_guard(int threads);
void threads_release(void);

// LLVM's OpenMP keeps a file in /dev/shm for each process, and removes it only at a normal exit. A
// process that will be killed removes it at once with this.
void threads_unregister(void);
