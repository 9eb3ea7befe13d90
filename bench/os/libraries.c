#include "bench/os/files.h"

#include "bench/os/process.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_private(const char *path) {
    static const char *const common[] = {
        "/lib/*",        "/lib64/*",     "/usr/lib/*",       "/usr/lib64/*", "*/libbenchmark*",
        "*/libc.so*",    "*/libm.so*",   "*/libstdc++.so*",  "*/libc++*",    "*/libgcc_s.so*",
        "*/libgomp.so*", "*/libomp.so*", "*/libpthread.so*", "*/librt.so*",  "*/libdl.so*"};
    for (size_t i = 0; i < COUNT_OF(common); i++) {
        if (fnmatch(common[i], path, 0) == 0) {
            return false;
        }
    }
    return true;
}

bool libraries_list_private(const char *path, const char *folder, struct buffer *lines,
                            struct failure *failure) {
    char real[PATH_MAX];
    if (!program_exists("ldd") || realpath(path, real) == NULL) {
        return true;
    }
    const struct process_spec spec = {
        .argv = WORDS("ldd", real), .folder = folder, .output_limit = 1 << 20};
    struct process_result result;
    bool ok = process_run(&spec, NULL, &result, failure);
    // A line is "NAME => PATH (ADDRESS)", or "PATH (ADDRESS)" for one that was linked by its path.
    for (char *rest = result.output.data, *line; ok && (line = strsep(&rest, "\n")) != NULL;) {
        char *arrow = strstr(line, " => "), *address = strstr(line, " (0x");
        if (address != NULL) {
            *address = '\0';
            line = arrow != NULL ? arrow + strlen(" => ") : line + strspn(line, "\t");
            char placed[PATH_MAX];
            bool is_relative = line[0] != '/' && folder != NULL;
            if ((!is_relative || path_join(placed, folder, line, &(struct failure){0})) &&
                realpath(is_relative ? placed : line, real) != NULL && is_private(real)) {
                buffer_printf(lines, "%s\n", real);
            }
        }
    }
    process_result_free(&result);
    return ok;
}

bool file_is_machine_code(const char *path) {
    return strncmp(system_file_read("%s", path).text, "\177ELF", 4) == 0;
}

bool files_are_identical(const char *first, const char *second) {
    FILE *files[] = {fopen(first, "rbe"), fopen(second, "rbe")};
    char blocks[2][1 << 14];
    bool same = files[0] != NULL && files[1] != NULL;
    for (size_t size = 1; same && size > 0;) {
        size = fread(blocks[0], 1, sizeof blocks[0], files[0]);
        same = fread(blocks[1], 1, sizeof blocks[1], files[1]) == size &&
               memcmp(blocks[0], blocks[1], size) == 0 && !ferror(files[0]);
    }
    for (size_t i = 0; i < 2; i++) {
        if (files[i] != NULL) {
            fclose(files[i]);
        }
    }
    return same;
}
