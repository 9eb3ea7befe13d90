// One side of a project: a commit or the working tree, built by a shell command in the cache.
// Every build starts from a clean tree, since a makefile that misses a dependency would otherwise
// leave the other side's code in it.
#pragma once

#include "bench/base/observer.h"
#include "bench/project/repository.h"

#include <stdint.h>

struct build_recipe {
    const char *command; // runs at the tree's root; NULL for a tree that is only read
    // The command names all that shapes the result, and nothing will write to the tree. So the
    // environment is no part of the cache's key, and runs share one tree.
    bool is_self_contained;
};

// Starts as {0}.
struct build {
    char folder[PATH_MAX]; // in the cache; empty while the build is not open
    char root[PATH_MAX];   // of the built tree in that folder; every build's has the same length
    int lock;
    bool is_broken; // the command failed, as opposed to bench being unable to try it
};

// Builds `commit` (a full name), or the working tree for NULL, unless the cache has it. The tree
// stays until build_close, which is due whatever is returned. A command that fails is
// OUTCOME_CANNOT, with its error.
bool build_open(const struct repository *repository, const char *commit,
                const struct build_recipe *recipe, const struct observer *observer,
                struct build *build, struct failure *failure);
void build_close(struct build *build);

// Removes the least recently used builds that are not open, until at most so much is left.
void cache_trim(size_t max_builds, uint64_t max_bytes);
