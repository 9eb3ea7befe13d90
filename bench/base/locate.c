#include "bench/base/build_info.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool locate_executable(struct buffer *path, struct failure *failure) {
    char own[PATH_MAX] = "";
    ssize_t length = readlink("/proc/self/exe", own, sizeof own - 1);
    buffer_puts(path, own);
    return length > 0 || fail_with_errno(failure, "cannot find bench's own executable");
}

// Looks for the file first where a build folder has it, then where an installation does.
static bool find_beside(const char *built, const char *installed, const char *file_name,
                        struct buffer *path, struct failure *failure) {
    struct buffer own = {0};
    if (!locate_executable(&own, failure)) {
        return false;
    }
    const char *folder = dirname(own.data);
    char candidate[2 * PATH_MAX], found[PATH_MAX];
    bool exists = false;
    for (int i = 0; !exists && i < 2; i++) {
        snprintf(candidate, sizeof candidate, "%s/%s/%s", folder, i == 0 ? built : installed,
                 file_name);
        exists = realpath(candidate, found) != NULL;
    }
    buffer_puts(path, exists ? found : "");
    buffer_free(&own);
    return exists || fail_with_errno(failure, "cannot find %s", candidate);
}

bool locate_module(const char *file_name, struct buffer *path, struct failure *failure) {
    return find_beside("../lib/kernelrace", build_info.module_folder, file_name, path, failure);
}

bool locate_header_folder(struct buffer *path, struct failure *failure) {
    if (!find_beside("../include", build_info.header_folder, "kernelrace.h", path, failure)) {
        return false;
    }
    buffer_truncate(path, (size_t)(strrchr(path->data, '/') - path->data));
    return true;
}
