// What `check` found, in one line for each contestant and problem.
#pragma once

#include "bench/results/report.h"

// Texts are never NULL.
struct grade {
    const char *problem, *contestant;
    enum row_status status; // of the first case that failed; unverified if one could not be read
    bool is_refused;        // by its compiler
    uint64_t passed, cases;
    double slowest_ns;        // NAN unless it is a program
    int64_t memory_bytes;     // the peak, or UNKNOWN_COUNT
    const char *slowest_case; // a stored case's file
    const char *failed_case;  // likewise, or the file that a counterexample was saved in
    const char *detail;
};

// Starts as {0}. Owns all that its grades point to.
struct gradebook {
    struct grade *grades;
    size_t count, capacity;
    struct arena *arena;
};

// A status's name, or "compile-error".
const char *grade_verdict(const struct grade *grade);
bool grade_has_failed(const struct grade *grade);

// Appends a deep copy.
void gradebook_add(struct gradebook *book, struct grade grade);
void gradebook_free(struct gradebook *book);
