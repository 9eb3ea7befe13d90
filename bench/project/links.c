// A symbolic link means in a copy what it means in the user's tree, but never leads a build or a
// command to files of the user's that it could change:
//
// - A link into the user's tree leads to the same place in the copy.
// - Whatever else it leads to is copied for the side, unless nothing there can be written.
#include "bench/os/stop.h"
#include "bench/project/copy.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Both sides' copies must fit the cache. A file costs a block, which also bounds their number.
enum { MAX_COPIED_BYTES = 1 << 30, BLOCK_BYTES = 4096, MAX_HOPS = 40 };

// A tool there may not work elsewhere.
static bool is_system_path(const char *root, const char *path) {
    return path_is_systems(path) && path_within(root, path) == NULL;
}

// Resolves the copy's link `name` as if the copy stood at `root`, to a target that need not exist.
// Returns whether the way there leaves the tree.
static bool resolve(const char *root, const char *tree, const char *name, struct buffer *target) {
    char *way = xstrdup(name), *rest = way;
    bool leaves = false;
    buffer_puts(target, root);
    for (int hops = 0; rest != NULL; leaves |= path_within(root, target->data) == NULL) {
        const char *part = strsep(&rest, "/");
        size_t parent = target->length;
        if (strcmp(part, "..") == 0) {
            const char *slash = strrchr(target->data, '/');
            buffer_truncate(target, slash != NULL ? (size_t)(slash - target->data) : 0);
        } else if (*part != '\0' && strcmp(part, ".") != 0) {
            buffer_printf(target, "/%s", part);
            const char *inside = path_within(root, target->data);
            struct path link = path_of_link(
                path_format("%s%s", inside ? tree : "", inside ? inside : target->data).text);
            if (*link.text != '\0' && !is_system_path(root, target->data) && hops++ < MAX_HOPS) {
                buffer_truncate(target, *link.text == '/' ? 0 : parent);
                rest = xasprintf("%s/%s", link.text, rest != NULL ? rest : "");
                free(way);
                way = rest;
            }
        }
    }
    free(way);
    return leaves;
}

struct contents {
    uint64_t bytes;
    bool is_writable;
};

// Surveys a file or a folder, and copies it unless `to` is NULL. Links are followed, so the copy
// has none. Build folders stay empty, and a .git is left out, as it may name the user's repository.
static bool read_target(const char *from, const char *to, struct contents *contents,
                        struct failure *failure) {
    FTS *walk = xcheck(fts_open((char *[]){(char *)from, NULL}, FTS_LOGICAL, NULL));
    bool ok = true;
    for (FTSENT *entry; ok && !(contents->is_writable && contents->bytes > MAX_COPIED_BYTES) &&
                        (entry = fts_read(walk)) != NULL;) {
        const char *path = entry->fts_path;
        bool is_folder = entry->fts_info == FTS_D, is_git = strcmp(entry->fts_name, ".git") == 0;
        if (!is_folder && entry->fts_info != FTS_F) {
            continue;
        }
        contents->is_writable |= access(path, W_OK) == 0;
        if (is_git || (is_folder && is_build_folder(path))) {
            fts_set(walk, entry, FTS_SKIP);
        }
        contents->bytes += BLOCK_BYTES + (uint64_t)entry->fts_statp->st_size;
        struct path copy = path_format("%s%s", to != NULL ? to : "", path + strlen(from));
        // Another link may have led here before.
        if (to != NULL && !is_git && access(copy.text, F_OK) != 0 && access(path, R_OK) == 0) {
            ok = is_folder ? folder_create(copy.text, failure)
                           : file_copy(path, copy.text, false, failure);
        }
        ok = ok && stop_check(failure);
    }
    fts_close(walk);
    return ok;
}

struct link {
    const char *path, *target;
    const char *place; // what stands for the target in the side's folder
    bool is_missing;   // from the side's folder
    struct link *next;
};

// All are found before any changes, since one may lead through another.
static struct link *find_outward_links(const char *root, const struct build *build,
                                       struct arena **arena) {
    struct link *first = NULL, **last = &first;
    FTS *walk =
        xcheck(fts_open((char *[]){(char *)build->root, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL));
    for (const FTSENT *entry; (entry = fts_read(walk)) != NULL;) {
        AUTO(buffer) target = {0};
        if (entry->fts_info == FTS_SL &&
            resolve(root, build->root, entry->fts_path + strlen(build->root), &target)) {
            const char *inside = path_within(root, target.data);
            const char *place =
                inside != NULL ? arena_printf(arena, "%s%s", build->root, inside)
                               : arena_printf(arena, "%s/linked%s", build->folder, target.data);
            bool is_missing =
                inside == NULL || (access(place, F_OK) != 0 && !is_in_build_folder(root, inside));
            *last = arena_allocate(arena, 1, sizeof **last);
            **last = (struct link){arena_text(arena, entry->fts_path),
                                   arena_text(arena, target.data), place, is_missing, NULL};
            last = &(*last)->next;
        }
    }
    fts_close(walk);
    return first;
}

// If the link is tracked, `git reset --hard` in the copy must not bring the old one back.
static bool replace_link(const char *path, const char *target, struct failure *failure) {
    struct path folder = path_parent(path);
    struct git_call call = {.words = WORDS("update-index", "--skip-worktree", "--", basename(path)),
                            .folder = folder.text};
    return ((unlink(path) == 0 && symlink(target, path) == 0) ||
            fail_with_errno(failure, "cannot replace the link %s", path)) &&
           git_run(call, NULL, failure);
}

// The link's target is shared with the user if that is safe, and is otherwise copied to its place.
static bool redirect(const char *root, const struct build *build, const struct link *link,
                     bool is_only_read, uint64_t *copied_bytes, struct failure *failure) {
    const char *target = link->target;
    // A link to a folder that holds the tree itself is left to dangle.
    if (!link->is_missing || path_within(target, root) || path_within(target, build->root)) {
        return replace_link(link->path, link->place, failure);
    }
    if (is_only_read || is_system_path(root, target)) {
        return replace_link(link->path, target, failure);
    }
    struct contents contents = {0};
    read_target(target, NULL, &contents, &(struct failure){0});
    if (access(target, F_OK) != 0) { // a build may yet write through the link
        return (path_within(root, target) ||
                folder_create(path_parent(link->place).text, failure)) &&
               replace_link(link->path, link->place, failure);
    }
    if (!contents.is_writable) {
        return replace_link(link->path, target, failure);
    }
    *copied_bytes += access(link->place, F_OK) == 0 ? 0 : contents.bytes;
    if (*copied_bytes > MAX_COPIED_BYTES || contents.bytes > MAX_COPIED_BYTES) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "the link %s leads to %s, which a build could change, and a side gets "
                         "copies of only %s of such files. Make them read-only, or have git ignore "
                         "the link and give their absolute path",
                         link->path + strlen(build->root) + 1, target,
                         units_bytes(MAX_COPIED_BYTES).text);
    }
    return folder_create(path_parent(link->place).text, failure) &&
           read_target(target, link->place, &(struct contents){0}, failure) &&
           replace_link(link->path, link->place, failure);
}

bool links_redirect(const char *root, const struct build *build, bool is_only_read,
                    struct failure *failure) {
    AUTO(arena) *arena = NULL;
    uint64_t copied_bytes = 0;
    bool ok = true;
    for (struct link *link = find_outward_links(root, build, &arena); ok && link != NULL;
         link = link->next) {
        ok = redirect(root, build, link, is_only_read, &copied_bytes, failure);
    }
    return ok;
}
