// The git repository that holds the current folder. Its files, index and branches are only read.
#pragma once

#include "bench/os/files.h"

struct repository {
    struct path root, git_folder; // absolute
};

// A commit's full name, of either of git's hash functions.
struct commit_hash {
    char text[65];
};

// OUTCOME_BAD_INPUT, with git's reason, if there is none.
bool repository_open(struct repository *repository, struct failure *failure);

// A branch that only the remote has will do. A name that is not known is OUTCOME_BAD_INPUT, or in
// a shallow clone OUTCOME_CANNOT, with the git fetch that is needed. Messages start with `option`.
bool repository_resolve(const struct repository *repository, const char *option,
                        const char *revision, struct commit_hash *commit, struct failure *failure);

// If `revision` is a branch, moves its `commit` back to where `head` left it. `head` is a full
// name, or NULL for the working tree. Anything else, such as a tag or a hash, stays as it is.
bool repository_find_fork(const struct repository *repository, const char *revision,
                          const char *head, struct commit_hash *commit, struct failure *failure);

// `name` starts at `root`. A build folder is one that CMake, Autoconf or Cargo has made.
bool is_in_build_folder(const char *root, const char *name);

// `path` starts at the root.
bool repository_has_file(const struct repository *repository, const char *commit, const char *path);

struct commit {
    struct commit_hash hash;
    const char *subject;
    const char *merged; // of a merge, the range of the commits that it brought in; or else ""
};

// Starts as {0}.
struct commit_list {
    struct commit *items;
    size_t count;
    struct arena *subjects;
};

// Lists a line of commits from `oldest` to `newest`, each a parent of the next, and the first
// parent wherever that descends from `oldest`. Both are full names. It is OUTCOME_BAD_INPUT if
// `oldest` is not an ancestor of `newest`. Free the list whatever is returned.
bool repository_list_commits(const struct repository *repository, const char *oldest,
                             const char *newest, struct commit_list *commits,
                             struct failure *failure);
void commit_list_free(struct commit_list *commits);
