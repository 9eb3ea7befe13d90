// What the files of this folder share to make a copy of the user's tree in the cache.
#pragma once

#include "bench/os/process.h"
#include "bench/project/build.h"

#include <argz.h>

// git.c

struct git_call {
    const struct repository *repository; // NULL to let git look for one, from `folder`
    const char *const *words;            // end in NULL
    const char *folder;                  // NULL for the repository's root, or the current folder
    const char *index;                   // a file in place of the repository's index, or NULL
    const char *purpose; // completes "could not ..."; with NULL, an error only leaves no output
    const struct buffer *input; // or NULL
};

// Appends what git prints to `output`, which may be NULL. argz_next steps through that of -z.
bool git_run(struct git_call call, struct buffer *output, struct failure *failure);
// What git prints, less the final newline, or "" if it has no answer. If it could not even be run,
// that is recorded too, so a series of questions needs only one git_has_run.
struct path git_ask(const struct repository *repository, const char *const *words,
                    struct failure *failure);
bool git_has_run(const struct failure *failure);
// The repository whose working tree starts exactly at `root`; if none does, `git_folder` is empty.
bool git_repository_at(const char *root, struct repository *repository, struct failure *failure);

// checkout.c. A copy is a repository of its own that borrows the objects and tags of the user's.
// So a build may ask git for its version, and cannot change the user's.

// With its submodules, which are taken from the user's checkout, or else fetched.
bool checkout_commit(const struct repository *source, const char *commit, const char *folder,
                     const struct observer *observer, struct failure *failure);
// Makes `copy` a repository at `folder` whose HEAD and index are the commit.
bool checkout_start(const struct repository *source, const char *commit, const char *folder,
                    bool with_files, struct repository *copy, struct failure *failure);
// Fetches a submodule that the user has not checked out, or else leaves it empty, with a note.
bool checkout_absent_submodule(const struct repository *source, const struct repository *copy,
                               const char *path, const struct observer *observer,
                               struct failure *failure);

// working_tree.c

// Copies the files that git tracks, with their edits, and new ones that it does not ignore, in
// submodules too.
bool working_tree_copy(const struct repository *source, const char *folder,
                       const struct observer *observer, struct failure *failure);
// Copies a file with its date.
bool file_copy(const char *from, const char *to, bool is_tracked, struct failure *failure);
// A build folder holds absolute paths, so a copy of it would build the user's own tree.
bool is_build_folder(const char *path);

// links.c

// Redirects each symbolic link that leads out of a fresh copy of the tree at `root`. Unless the
// copy `is_only_read`, none then leads to a file of the user's that can be written.
bool links_redirect(const char *root, const struct build *build, bool is_only_read,
                    struct failure *failure);
