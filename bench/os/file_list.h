// The files under a folder.
#pragma once

#include "bench/base/failure.h"

#include <stddef.h>

// Starts as {0}.
struct file_list {
    char **paths;
    size_t count, capacity;
};

// `path` is a folder or one file. The files come in natural order, 2.in before 10.in. Hidden ones
// are left out, as are those without `ending`, which may be "". Errors start with `option`.
bool file_list_find(const char *option, const char *path, const char *ending,
                    struct file_list *files, struct failure *failure);
void file_list_free(struct file_list *files);
