// Files, folders and the programs in them. Paths come back appended to an empty buffer.
#pragma once

#include "bench/base/buffer.h"
#include "bench/base/failure.h"

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Appends a file, or standard input for "-". One that cannot be opened, is a folder or has more
// than `limit` bytes is OUTCOME_BAD_INPUT.
bool file_read(const char *path, uint64_t limit, struct buffer *contents, struct failure *failure);
// Retries short and interrupted writes, unless a stop signal has arrived. False leaves errno set.
bool descriptor_write(int descriptor, const void *bytes, size_t size);
// Of a file's bytes or a folder's names, or 0 if there is none. Unless `own_folder` is NULL, that
// path in the file counts as blank. A program's symbols and debug information do not count.
uint64_t file_digest(const char *path, const char *own_folder);

// Whether a program of that name is in PATH; the second also says where.
bool program_exists(const char *name);
bool program_find(const char *name, char path[PATH_MAX]);
// Whether the path names an executable file.
bool program_is_at(const char *path);
// A program, an object file or a library.
bool file_is_machine_code(const char *path);

// What follows `folder` in a path within it, which is empty or starts with a slash; or else NULL.
const char *path_within(const char *folder, const char *path);
// Likewise for any way into the real path `folder`: from the current folder, or through links. The
// path need not exist. Free the result.
char *path_into(const char *folder, const char *path);
bool path_is_folder(const char *path);
// Whether the path belongs to the operating system, which is never the user's, even for root.
bool path_is_systems(const char *path);

// FOLDER/NAME, unless that is too long.
bool path_join(char path[PATH_MAX], const char *folder, const char *name, struct failure *failure);

// With any missing parents. It may exist already.
bool folder_create(const char *path, struct failure *failure);
// With all that is in it, following no link. Does what it can.
void folder_remove(const char *path);
// A new private folder under $TMPDIR, which the caller removes.
bool folder_create_scratch(struct buffer *path, struct failure *failure);
// Removes the remaining scratch folders, for an exit that does not return through their owners.
void folder_remove_all_scratch(void);
// kernelrace/NAME under $XDG_CACHE_HOME or ~/.cache, created if need be.
bool folder_create_cache(const char *name, struct buffer *path, struct failure *failure);

// A file in memory, of `size` zero bytes, to be resized, mapped or written like any other.
bool memory_file_create(uint64_t size, int *descriptor, struct failure *failure);
// Makes it unchangeable for every process. Shared writable mappings must be unmapped first. Map a
// sealed file with PROT_READ and MAP_PRIVATE, since older kernels refuse MAP_SHARED.
bool memory_file_seal(int descriptor, struct failure *failure);
// A sealed copy of `bytes`, positioned at its start, and always of the same date.
bool memory_file_from(const void *bytes, size_t size, int *descriptor, struct failure *failure);

// The files under a folder. Starts as {0}.
struct file_list {
    char **paths;
    size_t count, capacity;
};

// `path` is a folder or one file. The files come in natural order, 2.in before 10.in. Hidden ones
// are left out, as are those without `ending`, which may be "". Errors start with `option`.
bool file_list_find(const char *option, const char *path, const char *ending,
                    struct file_list *files, struct failure *failure);
void file_list_free(struct file_list *files);

// The small text files of /proc and /sys, any of which may be missing.
struct system_file {
    bool exists;     // and could be read, and is not empty
    char text[4096]; // its start, or ""
};

struct system_file system_file_read(const char *path_format, ...)
    __attribute__((format(printf, 1, 2)));
void system_file_write(const char *path, const char *text);
// The whole number after `skipped` single spaces, or 0 if there is none, as in "max" and "-1".
uint64_t system_file_number(const char *text, int skipped);
