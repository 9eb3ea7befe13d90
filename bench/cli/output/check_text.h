// What `bench check` prints on standard output.
#pragma once

#include "bench/cli/options/options.h"
#include "bench/engine/check/reduce.h"
#include "bench/engine/check/search.h"

// A failure, from where it was found to where it was saved.
struct check_story {
    const struct flaw *flaw;
    char first_size[64]; // before shrinking, from check_size_text
    const char *source;  // the file that it came from, or NULL for the hunt
    struct reduction reduction;
    const char *stem; // of the saved files, or NULL
};

void check_size_text(const struct batch *batch, char text[64]);

// A line that starts with a status. It may hold users' text.
void check_print_line(const char *status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void check_print_hunt_pass(const struct suspect *suspect, const struct tally passed[HUNT_STREAMS]);
void check_print_files_summary(const struct suspect *suspect, const struct tally *passed,
                               size_t failed, size_t skipped);
// One line for a file that failed.
void check_print_file_failure(const char *path, const struct flaw *flaw);
void check_print_story(const struct suspect *suspect, const struct check_story *story,
                       const struct options *options);
