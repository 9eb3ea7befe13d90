// What the files of this folder share to make a copy of the user's tree in the cache.
#pragma once

#include "bench/os/process.h"
#include "bench/project/build.h"

// git.c

struct git_call {
    const struct repository *repository; // NULL to let git look for one, from `folder`
    const char *const *words;            // end in NULL
    const char *folder;                  // NULL for the repository's root, or the current folder
    const char *index;                   // a file in place of the repository's index, or NULL
    const char *purpose; // completes "could not ..."; with NULL, an error only leaves no output
};

// Appends what git prints to `output`, which may be NULL.
bool git_run(struct git_call call, struct buffer *output, struct failure *failure);
// What git prints, less the final newline. The answer is empty if git has none.
bool git_ask(const struct repository *repository, const char *const *words, char answer[PATH_MAX],
             struct failure *failure);
// Steps through output whose entries end in NUL: pass NULL for the first. NULL after the last.
const char *git_next_entry(const struct buffer *output, const char *entry);
// The repository whose working tree starts exactly at `root`; if none does, `git_folder` is empty.
bool git_repository_at(const char *root, struct repository *repository, struct failure *failure);

// checkout.c. A copy is a repository of its own that borrows the objects and tags of the user's.
// So a build may ask git for its version, and cannot change the user's.

// With its submodules, which are taken from the user's checkout, or else fetched.
bool checkout_commit(const struct repository *source, const char *commit, const char *folder,
                     const struct observer *observer, struct failure *failure);
// Makes `copy` a repository at `folder` whose HEAD and index are the commit, without its files.
bool checkout_start(const struct repository *source, const char *commit, const char *folder,
                    struct repository *copy, struct failure *failure);
// Fetches a submodule that the user has not checked out, or else leaves it empty, with a note.
bool checkout_absent_submodule(const struct repository *source, const struct repository *copy,
                               const char *path, const struct observer *observer,
                               struct failure *failure);

// working_tree.c

// Digests the files that git tracks, with their edits, and new ones that it does not ignore, in
// submodules too. Unless `folder` is NULL, it also copies the same bytes there.
bool working_tree_read(const struct repository *source, const char *folder,
                       const struct observer *observer, uint64_t *digest, struct failure *failure);
// Adds a file to the digest, and copies it with its date unless `to` is NULL.
bool copy_and_hash(const char *from, const char *to, bool is_tracked, uint64_t *digest,
                   struct failure *failure);
// Such a folder names the user's own paths, so a copy of it would build those.
bool is_build_folder(const char *path);
// Whether the path `name`, from the root, lies in one.
bool is_in_build_folder(const char *root, const char *name);
bool create_parent(const char *path, struct failure *failure);

// links.c

// Redirects each symbolic link that leads out of a fresh copy of the tree at `root`. Unless the
// copy `is_only_read`, none then leads to a file of the user's that can be written.
bool links_redirect(const char *root, const struct build *build, bool is_only_read,
                    struct failure *failure);
// Whether the files that those links led to are as they were then.
bool links_are_current(const char *root, const struct build *build);

// cache.c. A folder is locked while it is in use.

// Opens the folder for `key`, which may be new. Several runs can have a shared one open at once.
// Otherwise each gets a folder to itself, a further one if the first is taken, so none waits.
bool cache_open(uint64_t key, bool is_shared, struct build *build, struct failure *failure);
// Of the runs that share a folder, only one may fill it. `*lock` is a descriptor to close after.
bool cache_lock_for_filling(const char *folder, int *lock, struct failure *failure);
// 0 until the folder is whole.
uint64_t cache_filled_size(const char *folder);
bool cache_mark_filled(const char *folder, struct failure *failure);
void cache_mark_unfilled(const char *folder);
