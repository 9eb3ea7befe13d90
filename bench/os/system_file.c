#include "bench/os/files.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct system_file system_file_read(const char *path_format, ...) {
    va_list arguments;
    va_start(arguments, path_format);
    struct path path;
    vsnprintf(path.text, sizeof path.text, path_format, arguments);
    va_end(arguments);
    struct system_file file = {0};
    int descriptor = open(path.text, O_RDONLY | O_CLOEXEC);
    file.exists = read(descriptor, file.text, sizeof file.text - 1) > 0;
    close(descriptor);
    return file;
}

void system_file_write(const char *path, const char *text) {
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    descriptor_write(descriptor, text, strlen(text));
    close(descriptor);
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

int64_t system_file_size(const char *text, const char *label) {
    const char *line = strstr(text, label);
    return line != NULL ? strtoll(line + strlen(label), NULL, 10) * 1024 : -1;
}
