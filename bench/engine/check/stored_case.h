// Cases on disk: NAME.in, with its answers in NAME.out or NAME.ans.
#pragma once

#include "bench/engine/check/examine.h"

// Starts as {0}.
struct stored_result {
    struct failure unreadable; // if the file is bad input
    struct buffer skipped;     // why it was not run, if it was not
    struct buffer wrong_files; // a line for each answer file that is itself wrong
    struct buffer notes;       // the reader's remarks
    struct counterexample found;
    struct passed passed;
};

// False if the file is named for another problem, as surface-1.in is.
bool stored_case_is_of(const struct problem *problem, const char *path);

// The contestant is held to the true answers, whatever the answer files say. `path` ends in ".in".
bool stored_case_check(const struct examiner *examiner, const char *path,
                       const struct read_options *reading, struct stored_result *result,
                       struct failure *failure);
void stored_result_free(struct stored_result *result);

// Saves it in `folder` under a name made from its contents, and appends its path, without ".in" or
// ".ans", to `stem`.
bool stored_case_save(const struct counterexample *counterexample, const char *folder,
                      struct buffer *stem, struct failure *failure);
