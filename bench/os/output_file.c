// New contents gather in a temporary file in the target's folder, which is then renamed over the
// target. Where the file system allows, the temporary file has no name until then, so a kill leaves
// nothing behind.
#include "bench/os/output_file.h"

#include "bench/os/files.h"
#include "bench/os/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct output_file {
    char *path;            // as the user gave it
    struct path target;    // with links followed
    struct path temporary; // the name that the temporary file has, or will get
    int descriptor;        // the temporary file or the direct output; -1 between temporary files
    bool is_direct;
    bool follows_text; // so a blank line is due
    bool is_new;       // `target` is still to be settled
};

// `name` as seen from the folder of `beside`.
static struct path sibling(const char *beside, const char *name) {
    return path_format("%.*s%s", name[0] == '/' ? 0 : (int)(basename(beside) - beside), beside,
                       name);
}

// Unlike realpath, this also follows a link to a file that does not exist yet.
static struct path follow_links(const char *path) {
    enum { MOST_LINKS = 40 };
    struct path target = path_format("%s", path), next = path_of_link(path);
    for (int links = 0; *next.text != '\0' && links < MOST_LINKS; links++) {
        target = sibling(target.text, next.text);
        next = path_of_link(target.text);
    }
    return target;
}

// Finds the file, with an empty name; or else the folder in which it would be made, and its name.
static const char *identify(const char *path, struct path *target, struct stat *facts) {
    if ((strcmp(path, "-") == 0 ? fstat(STDOUT_FILENO, facts) : stat(path, facts)) == 0) {
        return "";
    }
    *target = follow_links(path);
    return stat(sibling(target->text, ".").text, facts) == 0 ? basename(target->text) : NULL;
}

static bool is_same_file(const struct stat *first, const struct stat *second) {
    return first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

bool paths_are_same(const char *first, const char *second) {
    struct path targets[2];
    struct stat facts[2];
    const char *one = identify(first, &targets[0], &facts[0]);
    const char *other = identify(second, &targets[1], &facts[1]);
    return one != NULL && other != NULL && strcmp(one, other) == 0 &&
           is_same_file(&facts[0], &facts[1]);
}

static struct declared {
    const char *option, *path;
    _Atomic bool is_input;
} declared[8]; // more than there are options for outputs
static size_t declared_count;

void output_declare(const char *option, const char *path) {
    if (strcmp(path, "-") != 0 && declared_count < COUNT_OF(declared)) {
        declared[declared_count].option = option;
        declared[declared_count++].path = path;
    }
}

bool output_any_exists(void) {
    bool found = false;
    for (size_t i = 0; i < declared_count; i++) {
        found |= access(declared[i].path, F_OK) == 0;
    }
    return found;
}

static bool refuse(struct declared *output, struct failure *failure) {
    output->is_input = true;
    return fail_with(failure, OUTCOME_BAD_INPUT,
                     "--%s would overwrite %s, which is an input; choose another file",
                     output->option, output->path);
}

// Only a regular file can be lost.
bool output_refuse_input(const char *input, struct failure *failure) {
    struct stat facts;
    const char *path = strcmp(input, "-") == 0 ? "/proc/self/fd/0" : input;
    for (size_t i = 0; i < declared_count && stat(path, &facts) == 0; i++) {
        if (S_ISREG(facts.st_mode) && paths_are_same(declared[i].path, path)) {
            return refuse(&declared[i], failure);
        }
    }
    return true;
}

static void drop_temporary(struct output_file *file) {
    int cause = errno;
    if (!file->is_direct && file->descriptor >= 0) {
        close(file->descriptor);
        file->descriptor = -1;
        unlink(file->temporary.text);
    }
    errno = cause;
}

static bool ensure_temporary(struct output_file *file) {
    if (file->descriptor < 0) {
        file->descriptor =
            open(sibling(file->target.text, ".").text, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    }
    if (file->descriptor < 0) {
        file->descriptor =
            open(file->temporary.text, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    }
    return file->descriptor >= 0;
}

static bool publish_temporary(struct output_file *file) {
    struct stat old;
    if (stat(file->target.text, &old) == 0) {
        // Only root may give a file away, and some file systems have no modes.
        int ignored = fchown(file->descriptor, old.st_uid, old.st_gid);
        (void)ignored;
        fchmod(file->descriptor, old.st_mode & 0777);
    }
    struct path nameless = path_format("/proc/self/fd/%d", file->descriptor);
    return (fsync(file->descriptor) == 0 || errno == EINVAL) &&
           (access(file->temporary.text, F_OK) == 0 ||
            linkat(AT_FDCWD, nameless.text, AT_FDCWD, file->temporary.text, AT_SYMLINK_FOLLOW) ==
                0) &&
           rename(file->temporary.text, file->target.text) == 0;
}

// Replacing the file behind /dev/stdout would cut it off from all else that is written there.
static int stream_open_on(const struct stat *facts) {
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        struct stat open_file;
        if (fstat(stream, &open_file) == 0 && is_same_file(&open_file, facts)) {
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
    file->is_direct = stream >= 0 || (exists && !S_ISREG(facts.st_mode));
    if (file->is_direct) {
        file->descriptor = stream >= 0 ? fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                                       : open(file->path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
        return file->descriptor >= 0;
    }
    file->target = follow_links(file->path);
    return !exists || access(file->path, W_OK) == 0;
}

static bool fail_to_write(const struct output_file *file, struct failure *failure) {
    return fail_with_errno(failure, "cannot write %s",
                           strcmp(file->path, "-") == 0 ? "to standard output" : file->path);
}

// A file is replaced by way of a new one beside it, so its folder can be what is at fault.
static bool check_folder(struct output_file *file, struct failure *failure) {
    struct path name = path_format(".kernelrace-%d-%" PRIx64, gettid(), clock_ns());
    file->temporary = sibling(file->target.text, name.text);
    bool writable = ensure_temporary(file);
    drop_temporary(file);
    int length = (int)(basename(file->target.text) - file->target.text);
    return writable ||
           fail_with_errno(failure, "cannot write %s, as no file can be made in its folder %.*s",
                           file->path, length > 0 ? length : 2,
                           length > 0 ? file->target.text : "./");
}

static struct output_file *create(const char *path) {
    struct output_file *file = xcalloc(1, sizeof *file);
    *file = (struct output_file){xstrdup(path), path_format("%s", path), .descriptor = -1};
    return file;
}

static bool finish_opening(bool is_open, struct output_file **file, struct failure *failure) {
    if (!(is_open ? (*file)->is_direct || check_folder(*file, failure)
                  : fail_to_write(*file, failure))) {
        output_close(*file);
        *file = NULL;
    }
    return *file != NULL;
}

bool output_open(const char *path, struct output_file **file, struct failure *failure) {
    *file = create(path);
    return finish_opening(open_target(*file), file, failure);
}

bool output_open_appending(const char *path, struct output_file **file, struct failure *failure) {
    *file = create(path);
    int end = (*file)->descriptor =
        open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666);
    (*file)->is_direct = true;
    (*file)->follows_text = end >= 0 && lseek(end, 0, SEEK_END) > 0;
    return finish_opening(end >= 0, file, failure);
}

bool output_open_new(const char *path, struct output_file **file, struct failure *failure) {
    *file = create(path);
    (*file)->is_new = true;
    return finish_opening(true, file, failure);
}

const char *output_target(const struct output_file *file) {
    return file->is_direct ? NULL : file->target.text;
}

bool output_write(struct output_file *file, const void *bytes, size_t size,
                  struct failure *failure) {
    if (ensure_temporary(file) && descriptor_write(file->descriptor, "\n", file->follows_text) &&
        descriptor_write(file->descriptor, bytes, size)) {
        file->follows_text = false;
        return true;
    }
    drop_temporary(file);
    return fail_to_write(file, failure);
}

// Takes the first free name with an empty file, which the temporary file replaces at once.
static bool settle_name(struct output_file *file) {
    const char *path = file->path, *ending = strrchr(path, '.');
    int descriptor;
    for (unsigned number = 2;
         (descriptor = open(file->target.text, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666)) < 0;
         number++) {
        if (errno != EEXIST) {
            return false;
        }
        file->target = path_format("%.*s-%u%s", (int)(ending - path), path, number, ending);
    }
    close(descriptor);
    return true;
}

bool output_commit(struct output_file *file, struct failure *failure) {
    if (file->is_direct) {
        return true;
    }
    for (size_t i = 0; i < declared_count; i++) {
        if (declared[i].is_input && strcmp(declared[i].path, file->path) == 0) {
            return refuse(&declared[i], failure);
        }
    }
    bool named = ensure_temporary(file) && (!file->is_new || settle_name(file));
    bool published = (named && publish_temporary(file)) || fail_to_write(file, failure);
    if (named && !published && file->is_new) {
        unlink(file->target.text);
    }
    file->is_new &= !published;
    drop_temporary(file);
    return published;
}

void output_close(struct output_file *file) {
    if (file != NULL) {
        drop_temporary(file);
        close(file->descriptor);
        free(file->path);
        free(file);
    }
}

bool output_save(const char *path, const void *bytes, size_t size, struct failure *failure) {
    struct output_file *file;
    bool saved = output_open(path, &file, failure) && output_write(file, bytes, size, failure) &&
                 output_commit(file, failure);
    output_close(file);
    return saved;
}
