// What the tests of users' own problems share.
#pragma once

#include "tests/bench/cli/run_report.h"

#define EXAMPLE(name) (SOURCE_DIR "/docs/examples/" name)
#define OWN_FOLDER SOURCE_DIR "/tests/bench/problems/own/"
#define PLANTED (FIXTURE_DIR "/planted_problem.so")

// A fixed number of cases, with every limit on time out of reach.
#define HUNT(count) "--count", count, "--seconds", "3000", "--time-limit", "3000"

// Writes faulty.c, with one of its faults, as a file of its own.
static inline const char *with_fault(const char *path, const char *fault) {
    write_text(path, format_text("#define FAULT %s\n#include \"" OWN_FOLDER "faulty.c\"\n", fault));
    return path;
}
