// The folders of the build cache. A folder is locked while it is in use, and the least recently
// used of the others are removed to keep the cache within its bounds.
#pragma once

#include "bench/base/failure.h"

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

enum { CACHE_MOST_BUILDS = 40, CACHE_MOST_GIB = 5 };

struct cache_entry {
    char folder[PATH_MAX]; // all have one length; empty while the entry is not open
    int lock;
};

// Opens the folder for `key`, which may be new. Several runs can have a shared one open at once.
// Otherwise each gets a folder to itself, a further one if the first is taken, so none waits.
bool cache_open(uint64_t key, bool is_shared, struct cache_entry *entry, struct failure *failure);
// Takes an entry that is all zero, too.
void cache_close(struct cache_entry *entry);

// Of the runs that share a folder, only one may fill it. `*lock` is a descriptor to close after.
bool cache_lock_for_filling(const struct cache_entry *entry, int *lock, struct failure *failure);
bool cache_is_filled(const struct cache_entry *entry);
bool cache_mark_filled(const struct cache_entry *entry, struct failure *failure);

// Removes folders that are not in use, until at most `most_builds` and `most_bytes` are left.
void cache_trim(size_t most_builds, uint64_t most_bytes);
