#include "bench/os/stop.h"
#include "bench/project/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// One repository on its way into a copy.
struct walk {
    const struct repository *source, *copy;
    const struct observer *observer;
    struct buffer *pointers; // the names of Git LFS files that stand for their data, ending in NUL
    struct failure *failure;
};

bool file_copy(const char *from, const char *to, bool is_tracked, struct failure *failure) {
    struct stat facts;
    int source = stat(from, &facts) == 0 ? open(from, O_RDONLY | O_CLOEXEC) : -1;
    if (source < 0) {
        return fail_with_errno(failure, "cannot read %s", from);
    }
    // The dates tell make which files are generated from ones that were edited since. Untracked
    // machine code is left from a build with unknown flags, and is made too old to be used.
    const time_t twenty_years = (time_t)20 * 365 * 24 * 3600;
    if (!is_tracked && file_is_machine_code(from) && facts.st_mtim.tv_sec >= twenty_years) {
        facts.st_mtim.tv_sec -= twenty_years;
    }
    int copy =
        open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, facts.st_mode & S_IXUSR ? 0777 : 0666);
    char bytes[65536];
    ssize_t count = -1;
    while (copy >= 0 && (count = read(source, bytes, sizeof bytes)) > 0 &&
           descriptor_write(copy, bytes, (size_t)count)) {
    }
    bool ok = count == 0 && futimens(copy, (struct timespec[]){facts.st_atim, facts.st_mtim}) == 0;
    close(source);
    return (copy >= 0 && close(copy) == 0 && ok) ||
           fail_with_errno(failure, "cannot copy %s to %s", from, to);
}

static const char *const BUILD_MARKERS[] = {"CMakeCache.txt", "CACHEDIR.TAG", "config.status"};

bool is_build_folder(const char *path) {
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(BUILD_MARKERS); i++) {
        found |= access(path_format("%s/%s", path, BUILD_MARKERS[i]).text, F_OK) == 0;
    }
    return found;
}

static bool is_link(const char *path) {
    return path_of_link(path).text[0] != '\0';
}

// Whether the test holds for a folder between the root and `name`.
static bool any_parent(const char *root, const char *name, bool (*test)(const char *path)) {
    bool found = false;
    for (const char *slash = name; !found && (slash = strchr(slash + 1, '/')) != NULL;) {
        found = test(path_format("%s/%.*s", root, (int)(slash - name), name).text);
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

static bool is_lfs_pointer(const char *path, const struct stat *facts) {
    static const char start[] = "version https://git-lfs";
    enum { LARGEST_POINTER = 1024 };
    return S_ISREG(facts->st_mode) && facts->st_size < LARGEST_POINTER &&
           strncmp(system_file_read("%s", path).text, start, strlen(start)) == 0;
}

// NOLINTBEGIN(misc-no-recursion): submodules nest, as deep as the folders do
static bool read_entry(const struct walk *walk, const char *name, bool is_tracked,
                       bool is_submodule) {
    struct failure *failure = walk->failure;
    const char *root = walk->source->root.text;
    struct path source = path_format("%s/%s", root, name),
                copy = path_format("%s/%s", walk->copy->root.text, name);
    const char *from = source.text, *to = copy.text;
    struct stat facts;
    if (lstat(from, &facts) != 0) {
        return errno == ENOENT || errno == ENOTDIR ||
               fail_with_errno(failure, "cannot read %s", from);
    }
    // A tracked file's folder may have given way to a link, which is copied in its own right.
    if (is_tracked ? any_parent(root, name, is_link) : is_in_build_folder(root, name)) {
        return true;
    }
    if (!stop_check(failure) || !folder_create(path_parent(to).text, failure)) {
        return false;
    }
    if (S_ISLNK(facts.st_mode)) {
        return symlink(path_of_link(from).text, to) == 0 ||
               fail_with_errno(failure, "cannot copy the link %s to %s", from, to);
    }
    if (!S_ISDIR(facts.st_mode)) {
        if (is_tracked && is_lfs_pointer(from, &facts)) {
            buffer_append(walk->pointers, name, strlen(name) + 1);
        }
        return !S_ISREG(facts.st_mode) || file_copy(from, to, is_tracked, failure);
    }
    struct repository submodule;
    if (!git_repository_at(from, &submodule, failure)) {
        return false;
    }
    if (submodule.git_folder.text[0] != '\0') {
        return working_tree_copy(&submodule, to, walk->observer, failure);
    }
    return !is_submodule ||
           checkout_absent_submodule(walk->source, walk->copy, name, walk->observer, failure);
}

static bool read_entries(const struct walk *walk, bool tracked) {
    AUTO(buffer) listing = {0};
    const char *const *words = tracked ? WORDS("ls-files", "-z", "--stage")
                                       : WORDS("ls-files", "-z", "--others", "--exclude-standard");
    struct git_call call = {walk->source, words, .purpose = "list the working tree"};
    bool ok = git_run(call, &listing, walk->failure);
    const char *previous = "";
    for (const char *line = NULL;
         ok && (line = argz_next(listing.data, listing.length, line)) != NULL;) {
        const char *name = tracked ? strchr(line, '\t') + 1 : line;
        // A file in conflict is listed once for each side of the merge.
        ok = strcmp(name, previous) == 0 ||
             read_entry(walk, name, tracked, tracked && strncmp(line, "160000", 6) == 0);
        previous = name;
    }
    return ok;
}

bool working_tree_copy(const struct repository *source, const char *folder,
                       const struct observer *observer, struct failure *failure) {
    struct repository copy;
    AUTO(buffer) pointers = {0};
    struct walk walk = {source, &copy, observer, &pointers, failure};
    struct path head = git_ask(source, WORDS("rev-parse", "--verify", "HEAD"), failure);
    // A commit's copy gets the data of Git LFS, so the working tree's must too.
    struct path prefix = path_format("--prefix=%s/", folder);
    struct git_call get_data = {source,
                                WORDS("checkout-index", "--force", prefix.text, "-z", "--stdin"),
                                .purpose = "get the data of Git LFS", .input = &pointers};
    // A repository may have no commit yet.
    return git_has_run(failure) &&
           (*head.text ? checkout_start(source, head.text, folder, false, &copy, failure)
                       : git_repository_at(folder, &copy, failure)) &&
           read_entries(&walk, true) && read_entries(&walk, false) &&
           (pointers.length == 0 || git_run(get_data, NULL, failure));
}
// NOLINTEND(misc-no-recursion)
