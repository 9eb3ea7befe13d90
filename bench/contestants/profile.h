// How many instructions each function executed, as Valgrind's callgrind counted them.
#pragma once

#include "bench/base/failure.h"
#include "bench/base/memory.h"

struct function_count {
    const char *name;
    double instructions; // its own, without those of the functions that it calls
};

// Starts as {0}. The functions are sorted by name, and each stands once.
struct profile {
    struct function_count *functions;
    size_t count, capacity;
    double instructions;
    struct arena *arena;
};

enum profile_scope {
    PROFILE_WHOLE,
    PROFILE_FIRST_DUMP,
    // A timed loop of a Google Benchmark program, without its pauses.
    PROFILE_LAST_LOOP,
    PROFILE_LOOP_BEFORE_LAST,
};

// What callgrind must be given for profile_read, and what for a timed loop besides.
#define PROFILE_OPTIONS                                                                            \
    "--combine-dumps=yes", "--compress-strings=no", "--compress-pos=no", "--separate-recs=1"
#define PROFILE_TIMED_LOOP_OPTIONS                                                                 \
    "--dump-after=benchmark::State::StartKeepRunning()",                                           \
        "--dump-before=benchmark::State::FinishKeepRunning()",                                     \
        "--dump-before=benchmark::State::PauseTiming()",                                           \
        "--dump-after=benchmark::State::ResumeTiming()"

// Adds what a file of callgrind's holds.
bool profile_read(const char *path, enum profile_scope scope, struct profile *profile,
                  struct failure *failure);
void profile_divide(struct profile *profile, double divisor);
void profile_free(struct profile *profile);
