// Whole files, folders, and files in memory. Paths come back appended to an empty buffer.
#pragma once

#include "bench/base/buffer.h"

#include <limits.h>
#include <stdint.h>

// Appends a file, or standard input for "-". One that cannot be opened, is a folder or has more
// than `limit` bytes is OUTCOME_BAD_INPUT.
bool file_read(const char *path, uint64_t limit, struct buffer *contents, struct failure *failure);
// Retries short and interrupted writes, unless a stop signal has arrived. False leaves errno set.
bool descriptor_write(int descriptor, const void *bytes, size_t size);

// Whether a program of that name is in PATH.
bool program_exists(const char *name);
// Whether the path names an executable file.
bool program_is_at(const char *path);
// Like program_exists, and says where.
bool program_find(const char *name, char path[PATH_MAX]);

// FOLDER/NAME, unless that is too long.
bool path_join(char path[PATH_MAX], const char *folder, const char *name, struct failure *failure);

// With any missing parents. It may exist already.
bool folder_create(const char *path, struct failure *failure);
// With all that is in it, following no link. Does what it can.
void folder_remove(const char *path);
// The disk space that it takes, following no link.
uint64_t folder_size(const char *path);
// A new private folder under $TMPDIR, which the caller removes.
bool folder_create_scratch(struct buffer *path, struct failure *failure);
// Removes those that are left, for an exit that does not return through their owners.
void folder_remove_all_scratch(void);
// kernelrace/NAME under $XDG_CACHE_HOME or ~/.cache, created if need be.
bool folder_create_cache(const char *name, struct buffer *path, struct failure *failure);

// A file in memory, of `size` zero bytes, to be resized, mapped or written like any other.
bool memory_file_create(uint64_t size, int *descriptor, struct failure *failure);
// Makes it unchangeable for every process. Shared writable mappings must be unmapped first. Map a
// sealed file with PROT_READ and MAP_PRIVATE, since older kernels refuse MAP_SHARED.
bool memory_file_seal(int descriptor, struct failure *failure);
// A sealed copy of `bytes`, positioned at its start.
bool memory_file_from(const void *bytes, size_t size, int *descriptor, struct failure *failure);
