// What the tests of `bench check` share.
#pragma once

#include "tests/support/program.h"

// A fixed number of cases, with every limit on time out of reach.
#define PATIENT "--seconds", "3000", "--time-limit", "3000"
#define run_check(problem, count, ...)                                                             \
    run_bench("check", "--problem", problem, "--count", count, PATIENT, __VA_ARGS__)

#define MISTAKEN(arguments) ("'" FIXTURE_DIR "/mistaken_solution' " arguments)
#define CORRECT_SURFACE ("'" FIXTURE_DIR "/example_surface'")
#define EXAMPLE(name) (SOURCE_DIR "/docs/examples/" name)
