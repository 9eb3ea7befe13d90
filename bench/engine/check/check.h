// `bench check`: hunts for a wrong answer or runs stored cases, and then reduces and saves it.
#pragma once

#include "bench/engine/check/reduce.h"
#include "bench/engine/check/stored_case.h"
#include "bench/results/gradebook.h"

struct check_options {
    double seconds; // NAN unless given
    uint64_t count; // 0 unless given
    const char *cases_folder, *out_folder;
    struct count_span n; // of a hunt by size; {0} unless given
};

// Without --seconds or --count, a hunt runs at least this many cases. A pass on fewer says so.
enum { ENOUGH_CASES = 100 };

// A failure, from where it was found to where it was saved.
struct check_failure {
    const struct counterexample *counterexample;
    const char *first_size; // before it was reduced
    const char *source;     // the file that it came from, or NULL for the hunt
    struct reduction reduction;
    const char *stem; // of the saved files, or NULL
};

struct files_summary {
    struct passed passed;
    size_t failed, skipped;
};

// Told of each result as it is found.
struct check_listener {
    void *state;
    void (*hunt_passed)(void *state, const struct check_target *target,
                        const struct passed passed[HUNT_STREAMS]);
    void (*file_ran)(void *state, const char *path, const struct stored_result *result);
    void (*files_ran)(void *state, const struct check_target *target,
                      const struct files_summary *summary);
    void (*failed)(void *state, const struct check_target *target,
                   const struct check_failure *failure);
    void (*refused)(void *state, const struct check_target *target); // by its compiler
};

// The built-in variants take part if the user has no contestant, or if --variant names some.
// `book` gets a grade for each target that was finished.
enum outcome check_run(const struct request *request, const struct check_options *options,
                       const struct check_listener *listener, struct gradebook *book,
                       struct failure *failure);

// Appends words for the size of a batch, such as "3 x 5" or "2 cases".
void check_describe_size(const struct batch *batch, struct buffer *text);
