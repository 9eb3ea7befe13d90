#include "bench/base/build_info.h"

#include "bench/base/memory.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool read_own_path(char path[PATH_MAX], struct failure *failure) {
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - 1);
    path[length < 0 ? 0 : length] = '\0';
    return length > 0 || fail_with_errno(failure, "cannot find bench's own executable");
}

// Looks for the file first where a build folder has it, then where an installation does.
static bool find_beside(const char *built, const char *installed, const char *file_name,
                        char found[PATH_MAX], struct failure *failure) {
    char own[PATH_MAX];
    if (!read_own_path(own, failure)) {
        return false;
    }
    int folder_length = (int)(strrchr(own, '/') - own);
    const char *folders[] = {built, installed};
    char candidate[2 * PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        snprintf(candidate, sizeof candidate, "%.*s/%s/%s", folder_length, own, folders[i],
                 file_name);
        if (realpath(candidate, found) != NULL) {
            return true;
        }
    }
    return fail_with_errno(failure, "cannot find %s", candidate);
}

bool locate_executable(struct buffer *path, struct failure *failure) {
    char own[PATH_MAX];
    if (!read_own_path(own, failure)) {
        return false;
    }
    buffer_puts(path, own);
    return true;
}

bool locate_module(const char *file_name, struct buffer *path, struct failure *failure) {
    char found[PATH_MAX] = "";
    if (!find_beside("../lib/kernelrace", build_info.module_folder, file_name, found, failure)) {
        return false;
    }
    buffer_puts(path, found);
    return true;
}

bool locate_header_folder(struct buffer *path, struct failure *failure) {
    char found[PATH_MAX] = "";
    if (!find_beside("../include", build_info.header_folder, "kernelrace.h", found, failure)) {
        return false;
    }
    buffer_append(path, found, (size_t)(strrchr(found, '/') - found));
    return true;
}
