// Writes a commit's files into a folder, as a repository of its own that borrows the objects and
// tags of the user's. So a build may ask git for its version, and cannot change the user's.
#pragma once

#include "bench/base/observer.h"
#include "bench/project/repository.h"

// With its submodules, which are taken from the user's checkout, or else fetched. One that the
// user has not checked out and that cannot be fetched is left empty, with a note.
bool checkout_commit(const struct repository *source, const char *commit, const char *folder,
                     const struct observer *observer, struct failure *failure);

// The parts of that, for a copy of the working tree. This makes `copy` a repository at `folder`
// whose HEAD and index are the commit, and writes none of its files.
bool checkout_start(const struct repository *source, const char *commit, const char *folder,
                    struct repository *copy, struct failure *failure);
// Fills in a submodule that the user has not checked out. `path` is relative to the root.
bool checkout_absent_submodule(const struct repository *source, const struct repository *copy,
                               const char *path, const struct observer *observer,
                               struct failure *failure);
