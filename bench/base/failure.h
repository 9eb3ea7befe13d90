// Errors travel up in a `struct failure`, and main prints them once.
#pragma once

#include <stdbool.h>

// The values are the exit codes.
enum outcome {
    OUTCOME_DONE = 0,
    OUTCOME_REGRESSION = 1,
    OUTCOME_BAD_INPUT = 2,
    OUTCOME_WRONG = 3,
    OUTCOME_CANNOT = 4,
};

// Starts as {0}.
struct failure {
    enum outcome outcome;
    char message[2048];
};

// Records the error unless a graver or equal one is there, since the first is usually the cause.
// These all return false, for `return fail_with(...)`.
bool fail_with(struct failure *failure, enum outcome outcome, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// OUTCOME_CANNOT, with errno's text after a colon.
bool fail_with_errno(struct failure *failure, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// The one that decides the exit code: bad input, then wrong, regression, cannot, done.
enum outcome outcome_graver(enum outcome first, enum outcome second);
