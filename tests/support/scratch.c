#include "tests/support/scratch.h"

#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct kept {
    struct kept *older;
    char bytes[];
};

static struct kept *newest;
static char folder[PATH_MAX], previous_folder[PATH_MAX];

// Zeroed memory that lasts until the test ends.
static char *keep(size_t size) {
    struct kept *block = calloc(1, sizeof *block + size);
    if (block == NULL) {
        abort();
    }
    block->older = newest;
    newest = block;
    return block->bytes;
}

int scratch_enter(void **state) {
    (void)state;
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/kernelrace-test-XXXXXX", parent != NULL ? parent : "/tmp");
    if (getcwd(previous_folder, sizeof previous_folder) == NULL || mkdtemp(folder) == NULL) {
        return -1;
    }
    return chdir(folder);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int scratch_leave(void **state) {
    (void)state;
    while (newest != NULL) {
        struct kept *older = newest->older;
        free(newest);
        newest = older;
    }
    return chdir(previous_folder) != 0 ? -1 : nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void write_bytes(const char *path, const void *bytes, size_t size) {
    for (const char *slash = strchr(path, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        mkdir(format_text("%.*s", (int)(slash - path), path), 0777);
    }
    FILE *file = fopen(path, "wb");
    if (file == NULL) {
        fail_msg("cannot write %s", path);
        return;
    }
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

char *read_bytes(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        fail_msg("cannot read %s", path);
        return keep(1);
    }
    // Files under /proc do not tell their size, so read until the end comes.
    size_t length = 0, capacity = 4096;
    char *bytes = keep(capacity + 1);
    while ((length += fread(bytes + length, 1, capacity - length, file)) == capacity) {
        capacity *= 4;
        bytes = memcpy(keep(capacity + 1), bytes, length);
    }
    assert_false(ferror(file));
    fclose(file);
    if (size != NULL) {
        *size = length;
    }
    return bytes;
}

char *read_text(const char *path) {
    return read_bytes(path, NULL);
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

size_t count_files(const char *pattern, const char **first) {
    glob_t found = {0};
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    if (first != NULL) {
        *first = count > 0 ? format_text("%s", found.gl_pathv[0]) : NULL;
    }
    globfree(&found);
    return count;
}

char *format_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = keep(size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

size_t count_occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text += strlen(part)) {
        count++;
    }
    return count;
}
