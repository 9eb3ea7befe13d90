// The git repository that holds the current folder. Its files, index and branches are only read.
#pragma once

#include "bench/base/buffer.h"

#include <limits.h>

// What follows `folder` in a path within it, which is empty or starts with a slash; or else NULL.
const char *path_within(const char *folder, const char *path);

struct repository {
    char root[PATH_MAX], git_folder[PATH_MAX]; // absolute
};

// A commit's full name, of either of git's hash functions.
struct commit_hash {
    char text[65];
};

// OUTCOME_BAD_INPUT, with git's reason, if there is none.
bool repository_open(struct repository *repository, struct failure *failure);

// A branch that only the remote has will do. A name that is not known is OUTCOME_BAD_INPUT, or in
// a shallow clone OUTCOME_CANNOT, with the fetch that cures it. Messages start with `option`.
bool repository_resolve(const struct repository *repository, const char *option,
                        const char *revision, struct commit_hash *commit, struct failure *failure);

// `path` starts at the root.
bool repository_has_file(const struct repository *repository, const char *commit, const char *path);

struct commit {
    struct commit_hash hash;
    const char *subject;
};

// Starts as {0}.
struct commit_list {
    struct commit *items;
    size_t count, capacity;
    struct arena *subjects;
};

// Lists `oldest`, then the first-parent commits that `newest` has and it lacks, oldest first. Both
// are full names. It is OUTCOME_BAD_INPUT if `oldest` is not an ancestor of `newest`.
bool repository_list_commits(const struct repository *repository, const char *oldest,
                             const char *newest, struct commit_list *commits,
                             struct failure *failure);
void commit_list_free(struct commit_list *commits);
