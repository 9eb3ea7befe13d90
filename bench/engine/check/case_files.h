// The NAME.in files under a folder, as judge tools lay them out.
#pragma once

#include "bench/problems/problem.h"

// Starts as {0}.
struct case_files {
    char **paths;
    size_t count, capacity;
};

// `path` is a folder or one such file. They come in natural order, 2.in before 10.in. Hidden files
// are left out, as are those named for another problem, such as surface-1.in. To find none is an
// error.
bool case_files_find(const char *path, const struct problem *problem, struct case_files *files,
                     struct failure *failure);
void case_files_free(struct case_files *files);
