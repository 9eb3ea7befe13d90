// Runs git, for the other files of this folder.
#pragma once

#include "bench/os/process.h"
#include "bench/project/repository.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// For process_spec.environment: what a git hook that started bench sets for its own repository.
#define GIT_HOOK_VARIABLES                                                                         \
    "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY",        \
        "GIT_PREFIX"

struct git_call {
    const struct repository *repository; // NULL to let git look for one, from `folder`
    const char *const *words;            // at most 12
    const char *folder;                  // NULL for the repository's root, or the current folder
    const char *index;                   // a file in place of the repository's index, or NULL
    const char *purpose; // completes "could not ..."; with NULL, an error only leaves no output
    bool is_verbatim;    // keeps the final newline
};

// Appends what git prints, less a final newline. `output` may be NULL.
bool git_run(struct git_call call, struct buffer *output, struct failure *failure);

// Steps through output whose entries end in NUL: pass NULL for the first. NULL after the last.
const char *git_next_entry(const struct buffer *output, const char *entry);

// The repository whose working tree starts exactly at `root`. `git_folder` stays empty if none
// does.
bool git_repository_at(const char *root, struct repository *repository, struct failure *failure);
