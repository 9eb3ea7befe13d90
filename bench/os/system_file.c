#include "bench/os/files.h"

#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool system_file_read(struct system_file *file, const char *path_format, ...) {
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, path_format);
    int length = vsnprintf(path, sizeof path, path_format, arguments);
    va_end(arguments);
    int descriptor = length < PATH_MAX ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0) {
        return false;
    }
    ssize_t count = read(descriptor, file->text, sizeof file->text - 1);
    close(descriptor);
    file->text[count > 0 ? count : 0] = '\0';
    return count > 0;
}

uint64_t system_file_number(const char *text, int skipped) {
    for (; skipped > 0; skipped--) {
        const char *space = strchr(text, ' ');
        if (!space) {
            return 0;
        }
        text = space + 1;
    }
    return isdigit((unsigned char)*text) ? strtoull(text, NULL, 10) : 0;
}
