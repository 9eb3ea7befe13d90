// New contents gather in a draft in the target's folder, which is then renamed over the target.
// Where the file system allows, the draft has no name until then, so a kill leaves nothing behind.
#include "bench/os/output_file.h"

#include "bench/os/clock.h"
#include "bench/os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct output_file {
    char path[PATH_MAX];   // as the user gave it
    char target[PATH_MAX]; // with links followed
    char draft[PATH_MAX];  // empty while the draft has no name
    int descriptor;        // the draft or the direct output; -1 between drafts
    bool direct;
    bool placeholder; // the target is an empty file of our own
};

static bool fail_to_write(const struct output_file *file, struct failure *failure) {
    return fail_with_errno(failure, "cannot write %s",
                           strcmp(file->path, "-") == 0 ? "to standard output" : file->path);
}

// The first `kept` bytes of `start`, then `rest`.
static bool join(char path[PATH_MAX], const char *start, size_t kept, const char *rest) {
    if (kept + strlen(rest) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memmove(path, start, kept);
    memcpy(path + kept, rest, strlen(rest) + 1);
    return true;
}

static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

bool path_follow_links(char path[PATH_MAX]) {
    enum { MOST_LINKS = 40 };
    for (int links = 0; links < MOST_LINKS; links++) {
        char next[PATH_MAX];
        ssize_t length = readlink(path, next, sizeof next - 1);
        if (length < 0) {
            return true;
        }
        next[length] = '\0';
        if (!join(path, path, next[0] == '/' ? 0 : folder_length(path), next)) {
            return false;
        }
    }
    errno = ELOOP;
    return false;
}

static bool name_draft(struct output_file *file) {
    char name[64];
    snprintf(name, sizeof name, ".kernelrace-%d-%" PRIx64, gettid(), clock_ns());
    return join(file->draft, file->target, folder_length(file->target), name);
}

static void drop_draft(struct output_file *file) {
    int cause = errno;
    if (file->descriptor >= 0) {
        close(file->descriptor);
        file->descriptor = -1;
    }
    if (file->draft[0]) {
        unlink(file->draft);
        file->draft[0] = '\0';
    }
    errno = cause;
}

static bool ensure_draft(struct output_file *file) {
    char folder[PATH_MAX];
    if (file->descriptor < 0 && join(folder, file->target, folder_length(file->target), ".")) {
        file->descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    }
    if (file->descriptor < 0 && name_draft(file)) {
        file->descriptor = open(file->draft, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    }
    return file->descriptor >= 0;
}

static bool publish_draft(struct output_file *file) {
    struct stat old;
    if (stat(file->target, &old) == 0) {
        // Only root may give a file away, and some file systems have no modes.
        int ignored = fchown(file->descriptor, old.st_uid, old.st_gid);
        (void)ignored;
        fchmod(file->descriptor, old.st_mode & 0777);
    }
    if (fsync(file->descriptor) != 0 && errno != EINVAL) {
        return false;
    }
    char nameless[32];
    snprintf(nameless, sizeof nameless, "/proc/self/fd/%d", file->descriptor);
    bool named = file->draft[0] ||
                 (name_draft(file) &&
                  linkat(AT_FDCWD, nameless, AT_FDCWD, file->draft, AT_SYMLINK_FOLLOW) == 0);
    return named && rename(file->draft, file->target) == 0;
}

// Replacing the file behind /dev/stdout would cut it off from all else that is written there.
static int stream_open_on(const struct stat *facts) {
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        struct stat open_file;
        if (fstat(stream, &open_file) == 0 && open_file.st_dev == facts->st_dev &&
            open_file.st_ino == facts->st_ino) {
            return stream;
        }
    }
    return -1;
}

static bool open_target(struct output_file *file) {
    struct stat facts;
    bool standard = strcmp(file->path, "-") == 0;
    bool exists = !standard && stat(file->path, &facts) == 0;
    if (!standard && !exists && (errno != ENOENT || file->path[0] == '\0')) {
        return false;
    }
    int stream = standard ? STDOUT_FILENO : exists ? stream_open_on(&facts) : -1;
    file->direct = stream >= 0 || (exists && !S_ISREG(facts.st_mode));
    if (file->direct) {
        file->descriptor = stream >= 0 ? fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                                       : open(file->path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
        return file->descriptor >= 0;
    }
    if ((exists && access(file->path, W_OK) != 0) || !join(file->target, "", 0, file->path) ||
        !path_follow_links(file->target)) {
        return false;
    }
    bool writable = ensure_draft(file);
    drop_draft(file);
    return writable;
}

bool output_open(const char *path, struct output_file **file, struct failure *failure) {
    *file = calloc(1, sizeof **file);
    if (!*file) {
        return fail_out_of_memory(failure);
    }
    (*file)->descriptor = -1;
    if (!join((*file)->path, "", 0, path) || !open_target(*file)) {
        fail_with_errno(failure, "cannot write %s", path);
        output_close(*file);
        *file = NULL;
        return false;
    }
    return true;
}

bool output_open_new(const char *stem, const char *suffix, struct output_file **file,
                     struct failure *failure) {
    *file = NULL;
    char path[PATH_MAX];
    int descriptor = -1;
    for (unsigned number = 1; descriptor < 0; number++) {
        int length = number == 1 ? snprintf(path, sizeof path, "%s%s", stem, suffix)
                                 : snprintf(path, sizeof path, "%s-%u%s", stem, number, suffix);
        errno = ENAMETOOLONG;
        if (length < PATH_MAX) {
            descriptor = open(path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
        }
        if (descriptor < 0 && errno != EEXIST) {
            return fail_with_errno(failure, "cannot create %s", path);
        }
    }
    close(descriptor);
    if (!output_open(path, file, failure) || !*file) {
        unlink(path);
        return false;
    }
    (*file)->placeholder = true;
    return true;
}

const char *output_path(const struct output_file *file) {
    return file->path;
}

bool output_is_direct(const struct output_file *file) {
    return file->direct;
}

bool output_write(struct output_file *file, const void *bytes, size_t size,
                  struct failure *failure) {
    if (ensure_draft(file) && descriptor_write(file->descriptor, bytes, size)) {
        return true;
    }
    if (!file->direct) {
        drop_draft(file);
    }
    return fail_to_write(file, failure);
}

bool output_commit(struct output_file *file, struct failure *failure) {
    if (file->direct) {
        return true;
    }
    bool published = ensure_draft(file) && publish_draft(file);
    drop_draft(file);
    file->placeholder &= !published;
    return published || fail_to_write(file, failure);
}

void output_close(struct output_file *file) {
    if (file) {
        drop_draft(file);
        if (file->placeholder) {
            unlink(file->target);
        }
        free(file);
    }
}

bool output_save(const char *path, const void *bytes, size_t size, struct failure *failure) {
    struct output_file *file;
    bool saved = output_open(path, &file, failure) && file &&
                 output_write(file, bytes, size, failure) && output_commit(file, failure);
    output_close(file);
    return saved;
}
