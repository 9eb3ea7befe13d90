#include "bench/os/files.h"

#include "bench/base/text.h"
#include "bench/os/stop.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Whether a failed read or write is worth repeating. A descriptor may be inherited non-blocking.
static bool may_retry(int descriptor, short events) {
    if (errno == EAGAIN && poll(&(struct pollfd){descriptor, events, 0}, 1, -1) > 0) {
        return true;
    }
    return errno == EINTR && !stop_signal();
}

static bool read_to_end(int descriptor, const char *name, uint64_t limit, struct buffer *contents,
                        struct failure *failure) {
    struct stat facts;
    bool too_large =
        fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode) && (uint64_t)facts.st_size > limit;
    for (uint64_t total = 0; !too_large; too_large = total > limit) {
        char bytes[65536];
        ssize_t count = read(descriptor, bytes, sizeof bytes);
        if (count >= 0) {
            buffer_append(contents, bytes, (size_t)count);
            total += (uint64_t)count;
        } else if (errno == EISDIR) {
            return fail_with(failure, OUTCOME_BAD_INPUT, "%s is a folder, not a file", name);
        } else if (!may_retry(descriptor, POLLIN)) {
            return fail_with_errno(failure, "cannot read %s", name);
        }
        if (count == 0) {
            break;
        }
    }
    return !too_large || fail_with(failure, OUTCOME_BAD_INPUT, "%s is larger than the limit of %s",
                                   name, units_bytes((double)limit).text);
}

bool file_read(const char *path, uint64_t limit, struct buffer *contents, struct failure *failure) {
    if (strcmp(path, "-") == 0) {
        return read_to_end(STDIN_FILENO, "standard input", limit, contents, failure);
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    }
    bool done = read_to_end(descriptor, path, limit, contents, failure);
    close(descriptor);
    return done;
}

bool descriptor_write(int descriptor, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, (const char *)bytes + done, size - done);
        if (count >= 0) {
            done += (size_t)count;
        } else if (!may_retry(descriptor, POLLOUT)) {
            return false;
        }
    }
    return true;
}

bool program_is_at(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && access(path, X_OK) == 0;
}

bool program_find(const char *name, char path[PATH_MAX]) {
    const char *folders = getenv("PATH");
    for (const char *folder = folders ? folders : "/bin:/usr/bin";; folder++) {
        int length = (int)strcspn(folder, ":");
        if (snprintf(path, PATH_MAX, "%.*s%s/%s", length, folder, length ? "" : ".", name) <
                PATH_MAX &&
            program_is_at(path)) {
            return true;
        }
        folder += length;
        if (*folder == '\0') {
            return false;
        }
    }
}

bool program_exists(const char *name) {
    return program_find(name, (char[PATH_MAX]){0});
}

bool file_is_machine_code(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        return false;
    }
    struct system_file start = system_file_read("%s", path);
    return memcmp(start.text, "\177ELF", 4) == 0 || memcmp(start.text, "!<arch>\n", 8) == 0;
}

const char *path_within(const char *folder, const char *path) {
    size_t length = strlen(folder);
    bool starts_so = strncmp(path, folder, length) == 0;
    return starts_so && (path[length] == '/' || path[length] == '\0') ? path + length : NULL;
}

char *path_into(const char *folder, const char *path) {
    char real[PATH_MAX], *whole = xasprintf("%s%s", path[0] == '/' ? "" : "./", path), *rest = NULL;
    // The longest start of the path that leads into the folder, unless a ".." leaves it again.
    for (char *end = strchr(whole, '\0'); rest == NULL && end != NULL && !path_within("/..", end);
         end = memrchr(whole, '/', (size_t)(end - whole))) {
        char *start = xasprintf("%.*s", (int)(end - whole), whole);
        const char *inner = realpath(start, real) != NULL ? path_within(folder, real) : NULL;
        rest = inner != NULL ? xasprintf("%s%s", inner, end) : NULL;
        free(start);
    }
    free(whole);
    return rest;
}

bool path_is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool path_is_systems(const char *path) {
    static const char *const folders[] = {"/bin",       "/lib",       "/usr/bin",     "/usr/lib",
                                          "/usr/lib64", "/usr/share", "/usr/include", "/etc",
                                          "/proc",      "/sys",       "/nix/store"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        found |= path_within(folders[i], path) != NULL;
    }
    return found;
}

bool path_join(char path[PATH_MAX], const char *folder, const char *name, struct failure *failure) {
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX ||
           fail_with(failure, OUTCOME_CANNOT, "the path of %s is too long in %s", name, folder);
}

static bool make_folder(const char *path) {
    if (mkdir(path, 0777) == 0) {
        return true;
    }
    int cause = errno == EEXIST ? ENOTDIR : errno;
    struct stat facts;
    bool exists = stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
    errno = cause;
    return exists;
}

bool folder_create(const char *path, struct failure *failure) {
    char *partial = xstrdup(path);
    bool made = true;
    for (char *slash = partial; made && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        made = make_folder(partial);
        *slash = '/';
    }
    made = (made && make_folder(path)) ||
           fail_with_errno(failure, "cannot create the folder %s", path);
    free(partial);
    return made;
}

void folder_remove(const char *path) {
    FTS *walk =
        fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
    if (walk == NULL) {
        return;
    }
    for (const FTSENT *entry; (entry = fts_read(walk)) != NULL;) {
        if (entry->fts_info == FTS_D) {
            chmod(entry->fts_path, S_IRWXU); // Go and Bazel leave folders that are read-only.
        } else {
            remove(entry->fts_path);
        }
    }
    fts_close(walk);
}

// The variable's value if it is an absolute path, or NULL.
static const char *folder_variable(const char *name) {
    const char *value = getenv(name);
    return value && value[0] == '/' ? value : NULL;
}

// Every scratch folder that this process has made.
static struct scratch {
    struct scratch *next;
    char path[];
} * _Atomic all_scratch;

bool folder_create_scratch(struct buffer *path, struct failure *failure) {
    const char *chosen = folder_variable("TMPDIR"), *parent = chosen ? chosen : "/tmp";
    buffer_printf(path, "%s/kernelrace-XXXXXX", parent);
    struct scratch *scratch = xcalloc(1, sizeof *scratch + path->length + 1);
    if (mkdtemp(path->data) == NULL) {
        fail_with_errno(failure, "cannot create a folder in %s", parent);
        free(scratch);
        buffer_free(path);
        return false;
    }
    memcpy(scratch->path, path->data, path->length);
    scratch->next = atomic_exchange(&all_scratch, scratch);
    return true;
}

void folder_remove_all_scratch(void) {
    for (const struct scratch *scratch = all_scratch; scratch != NULL; scratch = scratch->next) {
        folder_remove(scratch->path);
    }
}

bool folder_create_cache(const char *name, struct buffer *path, struct failure *failure) {
    const char *cache = folder_variable("XDG_CACHE_HOME"), *home = folder_variable("HOME");
    if (!cache && !home) {
        return fail_with(failure, OUTCOME_CANNOT,
                         "there is no cache folder: set XDG_CACHE_HOME or HOME");
    }
    buffer_printf(path, "%s%s/kernelrace/%s", cache ? cache : home, cache ? "" : "/.cache", name);
    return folder_create(path->data, failure);
}

static bool abandon(int *descriptor) {
    close(*descriptor);
    *descriptor = -1;
    return false;
}

bool memory_file_create(uint64_t size, int *descriptor, struct failure *failure) {
    *descriptor = memfd_create("kernelrace", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (*descriptor < 0) {
        return fail_with_errno(failure, "cannot create a file in memory");
    }
    if (ftruncate(*descriptor, (off_t)size) != 0) {
        fail_with_errno(failure, "cannot hold %s in memory", units_bytes((double)size).text);
        return abandon(descriptor);
    }
    return true;
}

bool memory_file_seal(int descriptor, struct failure *failure) {
    int seals = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE | F_SEAL_SEAL;
    return fcntl(descriptor, F_ADD_SEALS, seals) == 0 ||
           fail_with_errno(failure, "cannot seal a file in memory");
}

bool memory_file_from(const void *bytes, size_t size, int *descriptor, struct failure *failure) {
    if (!memory_file_create(0, descriptor, failure)) {
        return false;
    }
    // Some programs, such as gzip, write their input's date into their output. This is 2000-01-01.
    static const struct timespec dates[2] = {{.tv_sec = 946684800}, {.tv_sec = 946684800}};
    if (!descriptor_write(*descriptor, bytes, size) || lseek(*descriptor, 0, SEEK_SET) != 0 ||
        futimens(*descriptor, dates) != 0) {
        fail_with_errno(failure, "cannot hold %s in memory", units_bytes((double)size).text);
        return abandon(descriptor);
    }
    return memory_file_seal(*descriptor, failure) || abandon(descriptor);
}
