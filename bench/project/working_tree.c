#include "bench/project/working_tree.h"

#include "bench/os/files.h"
#include "bench/os/stop.h"
#include "bench/project/checkout.h"
#include "bench/project/git.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

// One repository on its way into a copy.
struct walk {
    const struct repository *source;
    const struct repository *copy; // NULL when it is only digested
    const struct observer *observer;
    uint64_t *digest;
    struct failure *failure;
};

struct entry {
    const char *name; // from the root
    bool is_tracked, is_submodule;
    char from[PATH_MAX], to[PATH_MAX];
    struct stat facts;
};

static void digest_bytes(const struct walk *walk, const void *bytes, size_t size) {
    *walk->digest = XXH3_64bits_withSeed(bytes, size, *walk->digest);
}

// `to` is -1 when there is no copy.
static bool pour(const struct walk *walk, const struct entry *entry, int from, int to) {
    char bytes[65536];
    bool is_first = true, is_compiled = false;
    for (ssize_t count; (count = read(from, bytes, sizeof bytes)) != 0;) {
        if (count < 0) {
            return fail_with_errno(walk->failure, "cannot read %s", entry->from);
        }
        is_compiled |= is_first && count >= 8 &&
                       (memcmp(bytes, "\177ELF", 4) == 0 || memcmp(bytes, "!<arch>\n", 8) == 0);
        is_first = false;
        digest_bytes(walk, bytes, (size_t)count);
        if (to >= 0 && !descriptor_write(to, bytes, (size_t)count)) {
            return fail_with_errno(walk->failure, "cannot write %s", entry->to);
        }
    }
    // The dates tell make which files are generated from ones that were edited since. Untracked
    // machine code is left from a build with unknown flags, and is made too old to be used.
    const time_t twenty_years = (time_t)20 * 365 * 24 * 3600;
    struct timespec dates[] = {entry->facts.st_atim, entry->facts.st_mtim};
    dates[1].tv_sec -=
        entry->is_tracked || !is_compiled || dates[1].tv_sec < twenty_years ? 0 : twenty_years;
    return to < 0 || futimens(to, dates) == 0 ||
           fail_with_errno(walk->failure, "cannot date %s", entry->to);
}

static bool read_file(const struct walk *walk, const struct entry *entry) {
    mode_t mode = entry->facts.st_mode & S_IXUSR ? 0777 : 0666;
    digest_bytes(walk, &mode, sizeof mode);
    int from = open(entry->from, O_RDONLY | O_CLOEXEC), to = -1;
    if (from < 0) {
        return fail_with_errno(walk->failure, "cannot read %s", entry->from);
    }
    if (walk->copy != NULL) {
        to = open(entry->to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    }
    bool ok = walk->copy == NULL || to >= 0
                  ? pour(walk, entry, from, to)
                  : fail_with_errno(walk->failure, "cannot create %s", entry->to);
    close(from);
    if (to >= 0 && close(to) != 0) {
        ok = fail_with_errno(walk->failure, "cannot write %s", entry->to);
    }
    return ok;
}

static bool read_link(const struct walk *walk, const struct entry *entry) {
    char target[PATH_MAX] = {0};
    if (readlink(entry->from, target, sizeof target - 1) < 0) {
        return fail_with_errno(walk->failure, "cannot read the link %s", entry->from);
    }
    digest_bytes(walk, target, strlen(target));
    return walk->copy == NULL || symlink(target, entry->to) == 0 ||
           fail_with_errno(walk->failure, "cannot create the link %s", entry->to);
}

// A build folder that nothing ignores names the user's own paths, so a copy would build those.
static bool is_in_build_folder(const struct walk *walk, const char *name) {
    static const char *const markers[] = {"CMakeCache.txt", "CACHEDIR.TAG", "config.status"};
    for (size_t i = 0; i < sizeof markers / sizeof *markers; i++) {
        if (strcmp(name, markers[i]) == 0) {
            return true;
        }
        for (const char *slash = name; (slash = strchr(slash + 1, '/')) != NULL;) {
            char path[PATH_MAX];
            if (snprintf(path, sizeof path, "%s/%.*s/%s", walk->source->root, (int)(slash - name),
                         name, markers[i]) < PATH_MAX &&
                access(path, F_OK) == 0) {
                return true;
            }
        }
    }
    return false;
}

// A tracked file's folder may have given way to a link, which is copied in its own right.
static bool is_behind_link(const struct walk *walk, const struct entry *entry) {
    char folder[PATH_MAX];
    memcpy(folder, entry->from, sizeof folder);
    size_t root_length = strlen(walk->source->root);
    for (char *slash; (slash = strrchr(folder, '/')) > folder + root_length;) {
        struct stat facts;
        *slash = '\0';
        if (lstat(folder, &facts) == 0 && S_ISLNK(facts.st_mode)) {
            return true;
        }
    }
    return false;
}

static bool create_parent(char *path, struct failure *failure) {
    char *slash = strrchr(path, '/');
    *slash = '\0';
    bool ok = access(path, F_OK) == 0 || folder_create(path, failure);
    *slash = '/';
    return ok;
}

// NOLINTBEGIN(misc-no-recursion): submodules nest, as deep as the folders do
static bool read_submodule(const struct walk *walk, const struct entry *entry) {
    struct repository submodule;
    if (!git_repository_at(entry->from, &submodule, walk->failure)) {
        return false;
    }
    if (submodule.git_folder[0] != '\0') {
        return working_tree_read(&submodule, walk->copy != NULL ? entry->to : NULL, walk->observer,
                                 walk->digest, walk->failure);
    }
    return walk->copy == NULL || !entry->is_submodule ||
           checkout_absent_submodule(walk->source, walk->copy, entry->name, walk->observer,
                                     walk->failure);
}

static bool read_entry(const struct walk *walk, struct entry *entry) {
    if (!stop_check(walk->failure) ||
        !path_join(entry->from, walk->source->root, entry->name, walk->failure)) {
        return false;
    }
    if (lstat(entry->from, &entry->facts) != 0) {
        return errno == ENOENT || errno == ENOTDIR ||
               fail_with_errno(walk->failure, "cannot read %s", entry->from);
    }
    if (entry->is_tracked ? is_behind_link(walk, entry) : is_in_build_folder(walk, entry->name)) {
        return true;
    }
    digest_bytes(walk, entry->name, strlen(entry->name));
    if (walk->copy != NULL &&
        (!path_join(entry->to, walk->copy->root, entry->name, walk->failure) ||
         !create_parent(entry->to, walk->failure))) {
        return false;
    }
    mode_t mode = entry->facts.st_mode;
    if (S_ISDIR(mode)) {
        return read_submodule(walk, entry);
    }
    return S_ISLNK(mode) ? read_link(walk, entry) : !S_ISREG(mode) || read_file(walk, entry);
}

static bool read_entries(const struct walk *walk, bool tracked) {
    struct buffer listing = {0};
    struct git_call call = {.repository = walk->source,
                            .words =
                                tracked ? WORDS("ls-files", "-z", "--stage")
                                        : WORDS("ls-files", "-z", "--others", "--exclude-standard"),
                            .purpose = "list the working tree"};
    bool ok = git_run(call, &listing, walk->failure);
    const char *previous = "";
    for (const char *line = NULL; ok && (line = git_next_entry(&listing, line)) != NULL;) {
        struct entry entry = {.name = tracked ? strchr(line, '\t') + 1 : line,
                              .is_tracked = tracked,
                              .is_submodule = tracked && strncmp(line, "160000", 6) == 0};
        // A file in conflict is listed once for each side of the merge.
        ok = strcmp(entry.name, previous) == 0 || read_entry(walk, &entry);
        previous = entry.name;
    }
    buffer_free(&listing);
    return ok;
}

bool working_tree_read(const struct repository *source, const char *folder,
                       const struct observer *observer, uint64_t *digest, struct failure *failure) {
    struct repository copy;
    struct walk walk = {source, folder != NULL ? &copy : NULL, observer, digest, failure};
    struct buffer head = {0};
    struct git_call call = {.repository = source, .words = WORDS("rev-parse", "--verify", "HEAD")};
    bool ok = git_run(call, &head, failure);
    digest_bytes(&walk, buffer_text(&head), head.length);
    if (ok && folder != NULL) {
        // A repository may have no commit yet.
        ok = head.length > 0 ? checkout_start(source, head.data, folder, &copy, failure)
                             : git_repository_at(folder, &copy, failure);
    }
    buffer_free(&head);
    return ok && read_entries(&walk, true) && read_entries(&walk, false);
}
// NOLINTEND(misc-no-recursion)
