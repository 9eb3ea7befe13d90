// One side of a project: a commit or the working tree, built by a shell command in the cache.
// Every build starts from a clean tree, since a makefile that misses a dependency would otherwise
// leave the other side's code in it.
#pragma once

#include "bench/base/observer.h"
#include "bench/project/cache.h"
#include "bench/project/repository.h"

struct build_recipe {
    const char *command; // runs at the tree's root
    // The command names all that shapes the result, and nothing will write to the tree. So the
    // environment is no part of the cache's key, and runs share one tree.
    bool is_self_contained;
};

// Starts as {0}.
struct build {
    char root[PATH_MAX]; // of the built tree; every build's has the same length
    bool is_broken;      // the command failed, as opposed to bench being unable to try it
    struct cache_entry entry;
};

// Builds `commit` (a full name), or the working tree for NULL, unless the cache has it. The tree
// stays until build_close, which is due whatever is returned. A command that fails is
// OUTCOME_CANNOT, with its error.
bool build_open(const struct repository *repository, const char *commit,
                const struct build_recipe *recipe, const struct observer *observer,
                struct build *build, struct failure *failure);
void build_close(struct build *build);
