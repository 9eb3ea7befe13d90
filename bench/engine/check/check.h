// `bench check`: hunts for a wrong answer or runs stored cases, and then reduces and saves it.
#pragma once

#include "bench/engine/verify.h"
#include "bench/problems/hunt.h"
#include "bench/results/gradebook.h"

// One contestant on one problem.
struct check_target {
    struct hunt hunt;
    struct contestant *contestant, *build;
    const struct observer *observer;
    struct row_list rows; // never empty
    bool is_built_in;     // the rows are variants of this executable, which know their own costs
};

// Cases on which a row failed. Starts as {0}; without cases, nothing was found.
struct counterexample {
    struct batch batch;      // all that the failing process was given
    struct answers expected; // for each of them
    const char *reference;   // the variant that gave the expected answer of the failed case
    size_t row;              // among the target's, until it is reduced
    struct row_state state;  // of that row, with its status, detail and failed case
};

static inline bool counterexample_exists(const struct counterexample *counterexample) {
    return counterexample->batch.cases > 0;
}

// The cases that passed. Starts as {0}.
struct passed {
    uint64_t cases;
    struct case_size largest;
    uint64_t left_out; // how often a case was too large for a built-in row
    // The longest time of a case, failed ones included; 0 if not known.
    double slowest_ns;
    int64_t peak_bytes;
};

// The result of a hunt.
struct hunt_result {
    struct passed passed[HUNT_STREAMS], total;
    struct counterexample found; // the first in the hunt's order, so the same on any machine
};

// The result of one NAME.in. Starts as {0}.
struct stored_result {
    struct failure unreadable; // if the file is bad input
    struct buffer skipped;     // why it was not run, if it was not
    struct buffer wrong_files; // a line for each answer file that is itself wrong
    struct counterexample found;
    struct passed passed;
};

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
    struct counterexample *counterexample;
    struct phrase first_size; // before it was reduced
    const char *source;       // the file that it came from, or NULL for the hunt
    bool repeats;             // it failed again in a fresh process
    const char *saved;        // the path of its NAME.in, or NULL
};

struct files_summary {
    struct passed passed;
    size_t failed, skipped;
};

// Receives each result as it is found.
struct check_listener {
    void (*hunt_passed)(const struct check_target *target, const struct hunt_result *result);
    void (*file_ran)(const char *path, const struct stored_result *result);
    void (*files_ran)(const struct check_target *target, const struct files_summary *summary);
    void (*failed)(const struct check_target *target, const struct check_failure *failure);
    void (*refused)(const struct check_target *target); // by its compiler
};

// The built-in variants take part if the user has no contestant, or if --variant names some.
// `book` gets a grade for each target that was finished.
enum outcome check_run(const struct request *request, const struct check_options *options,
                       const struct check_listener *listener, struct gradebook *book,
                       struct failure *failure);
