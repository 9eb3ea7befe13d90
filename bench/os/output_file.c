// New contents gather in a temporary file in the target's folder, which is then renamed over the
// target. Where the file system allows, the temporary file has no name until then, so a kill leaves
// nothing behind.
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
    char path[PATH_MAX];      // as the user gave it
    char target[PATH_MAX];    // with links followed
    char temporary[PATH_MAX]; // empty while the temporary file has no name
    int descriptor;           // the temporary file or the direct output; -1 between temporary files
    bool direct;
    bool follows_text;  // so a blank line is due
    size_t stem_length; // of a name that is still to be settled, or 0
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

static bool name_temporary(struct output_file *file) {
    char name[64];
    snprintf(name, sizeof name, ".kernelrace-%d-%" PRIx64, gettid(), clock_ns());
    return join(file->temporary, file->target, folder_length(file->target), name);
}

static void drop_temporary(struct output_file *file) {
    int cause = errno;
    if (file->descriptor >= 0) {
        close(file->descriptor);
        file->descriptor = -1;
    }
    if (file->temporary[0]) {
        unlink(file->temporary);
        file->temporary[0] = '\0';
    }
    errno = cause;
}

static bool ensure_temporary(struct output_file *file) {
    char folder[PATH_MAX];
    if (file->descriptor < 0 && join(folder, file->target, folder_length(file->target), ".")) {
        file->descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    }
    if (file->descriptor < 0 && name_temporary(file)) {
        file->descriptor = open(file->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    }
    return file->descriptor >= 0;
}

static bool publish_temporary(struct output_file *file) {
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
    bool named = file->temporary[0] ||
                 (name_temporary(file) &&
                  linkat(AT_FDCWD, nameless, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) == 0);
    return named && rename(file->temporary, file->target) == 0;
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
    bool writable = ensure_temporary(file);
    drop_temporary(file);
    return writable;
}

// A file is replaced by way of a new one beside it, so its folder can be what is at fault.
static bool fail_to_open(const struct output_file *file, const char *path,
                         struct failure *failure) {
    int length = (int)folder_length(file->target);
    if (file->target[0] != '\0' && (errno == EACCES || errno == EROFS || errno == ENOENT)) {
        return fail_with_errno(failure,
                               "cannot write %s, as no file can be made in its folder %.*s", path,
                               length > 0 ? length : 2, length > 0 ? file->target : "./");
    }
    return fail_with_errno(failure, "cannot write %s", path);
}

static bool open_end(struct output_file *file) {
    file->direct = true;
    file->descriptor = open(file->path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666);
    file->follows_text = file->descriptor >= 0 && lseek(file->descriptor, 0, SEEK_END) > 0;
    return file->descriptor >= 0;
}

static bool open_with(bool (*opener)(struct output_file *), const char *path,
                      struct output_file **file, struct failure *failure) {
    *file = calloc(1, sizeof **file);
    if (!*file) {
        return fail_out_of_memory(failure);
    }
    (*file)->descriptor = -1;
    if (!join((*file)->path, "", 0, path) || !opener(*file)) {
        fail_to_open(*file, path, failure);
        output_close(*file);
        *file = NULL;
        return false;
    }
    return true;
}

bool output_open(const char *path, struct output_file **file, struct failure *failure) {
    return open_with(open_target, path, file, failure);
}

bool output_open_appending(const char *path, struct output_file **file, struct failure *failure) {
    return open_with(open_end, path, file, failure);
}

static bool open_folder(struct output_file *file) {
    bool writable = join(file->target, "", 0, file->path) && ensure_temporary(file);
    drop_temporary(file);
    return writable;
}

bool output_open_new(const char *stem, const char *suffix, struct output_file **file,
                     struct failure *failure) {
    struct buffer path = {0};
    buffer_printf(&path, "%s%s", stem, suffix);
    *file = NULL;
    if (buffer_check(&path, failure) && open_with(open_folder, path.data, file, failure) && *file) {
        (*file)->stem_length = strlen(stem);
    }
    buffer_free(&path);
    return *file != NULL;
}

// Takes the first free name with an empty file, which the temporary file replaces at once.
static bool settle_name(struct output_file *file) {
    for (unsigned number = 2;; number++) {
        int descriptor = open(file->target, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
        if (descriptor >= 0) {
            close(descriptor);
            return join(file->path, "", 0, file->target);
        }
        char ending[NAME_MAX];
        if (errno != EEXIST) {
            return false;
        }
        snprintf(ending, sizeof ending, "-%u%.200s", number, file->path + file->stem_length);
        if (!join(file->target, file->path, file->stem_length, ending)) {
            return false;
        }
    }
}

const char *output_path(const struct output_file *file) {
    return file->path;
}

bool output_is_direct(const struct output_file *file) {
    return file->direct;
}

bool output_write(struct output_file *file, const void *bytes, size_t size,
                  struct failure *failure) {
    if (ensure_temporary(file) && descriptor_write(file->descriptor, "\n", file->follows_text) &&
        descriptor_write(file->descriptor, bytes, size)) {
        file->follows_text = false;
        return true;
    }
    if (!file->direct) {
        drop_temporary(file);
    }
    return fail_to_write(file, failure);
}

bool output_commit(struct output_file *file, struct failure *failure) {
    if (file->direct) {
        return true;
    }
    bool is_new = file->stem_length > 0;
    bool named = ensure_temporary(file) && (!is_new || settle_name(file));
    bool published = named && publish_temporary(file);
    drop_temporary(file);
    if (published) {
        file->stem_length = 0;
    } else if (named && is_new) {
        unlink(file->target);
    }
    return published || fail_to_write(file, failure);
}

void output_close(struct output_file *file) {
    if (file) {
        drop_temporary(file);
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

static bool is_free_for(const char *path, const struct buffer *text) {
    struct stat facts;
    if (lstat(path, &facts) != 0) {
        return true;
    }
    struct buffer held = {0};
    bool same = S_ISREG(facts.st_mode) &&
                file_read(path, text->length, &held, &(struct failure){0}) &&
                held.length == text->length &&
                memcmp(buffer_text(&held), buffer_text(text), held.length) == 0;
    buffer_free(&held);
    return same;
}

static const char *path_of(const struct buffer *stem, const struct output_part *part,
                           struct buffer *path) {
    buffer_truncate(path, 0);
    buffer_printf(path, "%s%s", buffer_text(stem), part->suffix);
    path->failed |= stem->failed || part->text->failed;
    return buffer_text(path);
}

bool output_save_parts(struct buffer *stem, const struct output_part *parts, size_t count,
                       struct failure *failure) {
    struct buffer path = {0};
    size_t length = stem->length;
    for (size_t free_parts = 0, number = 2; free_parts < count && !path.failed;) {
        if (is_free_for(path_of(stem, &parts[free_parts], &path), parts[free_parts].text)) {
            free_parts++;
        } else {
            buffer_truncate(stem, length);
            buffer_printf(stem, "-%zu", number++);
            free_parts = 0;
        }
    }
    bool saved = true;
    for (size_t i = 0; saved && i < count; i++) {
        const char *name = path_of(stem, &parts[i], &path);
        saved = buffer_check(&path, failure) &&
                output_save(name, buffer_text(parts[i].text), parts[i].text->length, failure);
    }
    buffer_free(&path);
    return saved;
}
