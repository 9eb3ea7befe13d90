// Files, folders and the programs in them.
#pragma once

#include "bench/base/buffer.h"

#include <limits.h>
#include <stdint.h>

// Returned by value, for use as `path_real(name).text`. One that had to be cut is still too long
// for the system, which refuses it.
struct path {
    char text[PATH_MAX + 64];
};

struct path path_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
// All before the last slash.
struct path path_parent(const char *path);
// These give "" if there is no such file, link, or program in PATH.
struct path path_real(const char *path);
struct path path_of_link(const char *link);
struct path program_find(const char *name);

// Appends a file, or standard input for "-". One that cannot be opened, is a folder or has more
// than `limit` bytes is OUTCOME_BAD_INPUT.
bool file_read(const char *path, uint64_t limit, struct buffer *contents, struct failure *failure);
// Retries short and interrupted writes, unless a stop signal has arrived. False leaves errno set.
bool descriptor_write(int descriptor, const void *bytes, size_t size);
// Of a file's bytes or a folder's names, or 0 if there is none. Unless `own_folder` is NULL, that
// path in the file counts as blank. A program's symbols and debug information do not count.
uint64_t file_digest(const char *path, const char *own_folder);

// This executable, and a file that comes with it, or "". A build folder has that in `built` and an
// installation in `installed`, both relative to the executable, so that either may be moved.
struct path path_of_bench(void);
struct path path_beside_bench(const char *built, const char *installed, const char *name);

// Whether a program of that name is in PATH.
bool program_exists(const char *name);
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

// With any missing parents. It may exist already.
bool folder_create(const char *path, struct failure *failure);
// With all that is in it, following no link. Does what it can, and takes NULL.
void folder_remove(const char *path);
// A new private folder under $TMPDIR, which the caller removes; or NULL. The text lasts for ever.
const char *folder_create_scratch(struct failure *failure);
// Removes the remaining scratch folders, for an exit that does not return through their owners.
void folder_remove_all_scratch(void);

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
// The size after a label such as "VmHWM:", in bytes; or -1.
int64_t system_file_size(const char *text, const char *label);
// The whole number after `skipped` single spaces, or 0 if there is none, as in "max" and "-1".
uint64_t system_file_number(const char *text, int skipped);
