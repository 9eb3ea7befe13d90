#include "bench/os/files.h"
#include "bench/os/stop.h"
#include "bench/project/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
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

static void digest_bytes(uint64_t *digest, const void *bytes, size_t size) {
    *digest = XXH3_64bits_withSeed(bytes, size, *digest);
}

bool copy_and_hash(const char *from, const char *to, bool is_tracked, uint64_t *digest,
                   struct failure *failure) {
    struct stat facts;
    int source = stat(from, &facts) == 0 ? open(from, O_RDONLY | O_CLOEXEC) : -1;
    if (source < 0) {
        return fail_with_errno(failure, "cannot read %s", from);
    }
    mode_t mode = facts.st_mode & S_IXUSR ? 0777 : 0666;
    digest_bytes(digest, &mode, sizeof mode);
    int copy = to != NULL ? open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode) : -1;
    bool ok = to == NULL || copy >= 0, is_compiled = false;
    char bytes[65536];
    ssize_t count = 0;
    for (bool is_first = true; ok && (count = read(source, bytes, sizeof bytes)) > 0;
         is_first = false) {
        is_compiled |= is_first && count >= 8 &&
                       (memcmp(bytes, "\177ELF", 4) == 0 || memcmp(bytes, "!<arch>\n", 8) == 0);
        digest_bytes(digest, bytes, (size_t)count);
        ok = copy < 0 || descriptor_write(copy, bytes, (size_t)count);
    }
    // The dates tell make which files are generated from ones that were edited since. Untracked
    // machine code is left from a build with unknown flags, and is made too old to be used.
    const time_t twenty_years = (time_t)20 * 365 * 24 * 3600;
    struct timespec dates[] = {facts.st_atim, facts.st_mtim};
    dates[1].tv_sec -=
        is_tracked || !is_compiled || dates[1].tv_sec < twenty_years ? 0 : twenty_years;
    ok = count < 0 ? fail_with_errno(failure, "cannot read %s", from)
                   : (ok && (copy < 0 || futimens(copy, dates) == 0)) ||
                         fail_with_errno(failure, "cannot write %s", to);
    close(source);
    return (copy < 0 || close(copy) == 0 || fail_with_errno(failure, "cannot write %s", to)) && ok;
}

static bool copy_link(const struct walk *walk, const char *from, const char *to) {
    char target[PATH_MAX] = {0};
    if (readlink(from, target, sizeof target - 1) < 0) {
        return fail_with_errno(walk->failure, "cannot read the link %s", from);
    }
    digest_bytes(walk->digest, target, strlen(target));
    return to == NULL || symlink(target, to) == 0 ||
           fail_with_errno(walk->failure, "cannot create the link %s", to);
}

static const char *const BUILD_MARKERS[] = {"CMakeCache.txt", "CACHEDIR.TAG", "config.status"};

bool is_build_folder(const char *path) {
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(BUILD_MARKERS); i++) {
        char *marker = xasprintf("%s/%s", path, BUILD_MARKERS[i]);
        found |= access(marker, F_OK) == 0;
        free(marker);
    }
    return found;
}

static bool is_link(const char *path) {
    struct stat facts;
    return lstat(path, &facts) == 0 && S_ISLNK(facts.st_mode);
}

// Whether the test holds for a folder between the root and `name`.
static bool any_parent(const char *root, const char *name, bool (*test)(const char *path)) {
    bool found = false;
    for (const char *slash = name; !found && (slash = strchr(slash + 1, '/')) != NULL;) {
        char *folder = xasprintf("%s/%.*s", root, (int)(slash - name), name);
        found = test(folder);
        free(folder);
    }
    return found;
}

// Of a build at the root itself, only the marker can be left out.
bool is_in_build_folder(const char *root, const char *name) {
    bool is_marker = false;
    for (size_t i = 0; i < COUNT_OF(BUILD_MARKERS); i++) {
        is_marker |= strcmp(name, BUILD_MARKERS[i]) == 0;
    }
    return is_marker || any_parent(root, name, is_build_folder);
}

bool create_parent(const char *path, struct failure *failure) {
    char *parent = xasprintf("%.*s", (int)(strrchr(path, '/') - path), path);
    bool ok = access(parent, F_OK) == 0 || folder_create(parent, failure);
    free(parent);
    return ok;
}

// NOLINTBEGIN(misc-no-recursion): submodules nest, as deep as the folders do
static bool read_entry(const struct walk *walk, const char *name, bool is_tracked,
                       bool is_submodule) {
    struct failure *failure = walk->failure;
    const char *root = walk->source->root;
    char from[PATH_MAX], place[PATH_MAX], *to = walk->copy != NULL ? place : NULL;
    struct stat facts;
    if (!stop_check(failure) || !path_join(from, root, name, failure)) {
        return false;
    }
    if (lstat(from, &facts) != 0) {
        return errno == ENOENT || errno == ENOTDIR ||
               fail_with_errno(failure, "cannot read %s", from);
    }
    // A tracked file's folder may have given way to a link, which is copied in its own right.
    if (is_tracked ? any_parent(root, name, is_link) : is_in_build_folder(root, name)) {
        return true;
    }
    digest_bytes(walk->digest, name, strlen(name));
    if (to != NULL &&
        !(path_join(to, walk->copy->root, name, failure) && create_parent(to, failure))) {
        return false;
    }
    if (S_ISLNK(facts.st_mode)) {
        return copy_link(walk, from, to);
    }
    if (!S_ISDIR(facts.st_mode)) {
        return !S_ISREG(facts.st_mode) ||
               copy_and_hash(from, to, is_tracked, walk->digest, failure);
    }
    struct repository submodule;
    if (!git_repository_at(from, &submodule, failure)) {
        return false;
    }
    if (submodule.git_folder[0] != '\0') {
        return working_tree_read(&submodule, to, walk->observer, walk->digest, failure);
    }
    return to == NULL || !is_submodule ||
           checkout_absent_submodule(walk->source, walk->copy, name, walk->observer, failure);
}

static bool read_entries(const struct walk *walk, bool tracked) {
    struct buffer listing = {0};
    const char *const *words = tracked ? WORDS("ls-files", "-z", "--stage")
                                       : WORDS("ls-files", "-z", "--others", "--exclude-standard");
    struct git_call call = {walk->source, words, .purpose = "list the working tree"};
    bool ok = git_run(call, &listing, walk->failure);
    const char *previous = "";
    for (const char *line = NULL; ok && (line = git_next_entry(&listing, line)) != NULL;) {
        const char *name = tracked ? strchr(line, '\t') + 1 : line;
        // A file in conflict is listed once for each side of the merge.
        ok = strcmp(name, previous) == 0 ||
             read_entry(walk, name, tracked, tracked && strncmp(line, "160000", 6) == 0);
        previous = name;
    }
    buffer_free(&listing);
    return ok;
}

bool working_tree_read(const struct repository *source, const char *folder,
                       const struct observer *observer, uint64_t *digest, struct failure *failure) {
    struct repository copy;
    struct walk walk = {source, folder != NULL ? &copy : NULL, observer, digest, failure};
    char head[PATH_MAX];
    bool ok = git_ask(source, WORDS("rev-parse", "--verify", "HEAD"), head, failure);
    digest_bytes(digest, head, strlen(head));
    if (ok && folder != NULL) {
        // A repository may have no commit yet.
        ok = head[0] != '\0' ? checkout_start(source, head, folder, &copy, failure)
                             : git_repository_at(folder, &copy, failure);
    }
    return ok && read_entries(&walk, true) && read_entries(&walk, false);
}
// NOLINTEND(misc-no-recursion)
