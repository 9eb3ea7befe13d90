// JUnit's XML, as CI systems show it: suites of cases.
#pragma once

#include "bench/base/buffer.h"

enum junit_result { JUNIT_PASS, JUNIT_FAILURE, JUNIT_ERROR, JUNIT_SKIPPED };

// Texts are borrowed, and `message` may be NULL.
struct junit_case {
    const char *suite, *name;
    enum junit_result result;
    const char *message; // one line on top, and any detail below
    double seconds;
};

// Appends a whole document. Neighbouring cases with the same `suite` form one suite.
void junit_write(const struct junit_case *cases, size_t count, struct buffer *out);
