// Runs bench, or any program, from a scratch_test:
//
//     struct ran ran = run_bench_on("1 1\n0\n", "solve", "--problem", "donut");
//     assert_exit(ran, 0);
//     assert_string_equal(ran.out, "1\n");
#pragma once

#include "tests/support/scratch.h"

#include <sys/types.h>

// The texts last until the test ends.
struct ran {
    int exit_code; // 128 + N if signal N ended it
    const char *out, *err;
    size_t out_size;
    long peak_kib; // resident memory
};

struct started {
    pid_t pid;
    int out, err; // descriptors of the files that collect its output
};

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define run_bench(...) run_program("", WORDS(BENCH_PROGRAM, __VA_ARGS__))
#define run_bench_on(input, ...) run_program(input, WORDS(BENCH_PROGRAM, __VA_ARGS__))
#define start_bench(...) start_program("", WORDS(BENCH_PROGRAM, __VA_ARGS__))

// `input` is its standard input. The first word is looked up in PATH.
struct ran run_program(const char *input, const char *const *words);
// For pipes, redirections and variables. `bench` in the script is the one under test.
struct ran run_shell(const char *script);

// The two halves of run_program, for a test that acts in between. It leads a new process group.
struct started start_program(const char *input, const char *const *words);
struct ran finish_program(struct started started);
// Returns once the file exists and holds `part`; fails after a minute.
void await_text(const char *path, const char *part);

// Skips the test without python3. Otherwise puts the system's first in PATH, since a
// version manager's takes several times as long to start.
void need_python(void);

// Skips the test unless Valgrind can run this command, which it cannot for a sanitized program.
// Otherwise the test's programs get a C library without a link to its debugging information, since
// Valgrind would spend half of a short run on reading that.
void need_valgrind(const char *command);

// Fails, showing both outputs, on any other exit code.
#define assert_exit(ran, code) assert_exit_at((ran), (code), __FILE__, __LINE__)
void assert_exit_at(struct ran ran, int code, const char *file, int line);
