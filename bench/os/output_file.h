// A file that is replaced whole or not at all. A symbolic link is followed, and an existing file
// keeps its mode. "-" is standard output; it, a pipe and a device are written directly.
#pragma once

#include "bench/base/failure.h"

#include <limits.h>
#include <stddef.h>

struct output_file;

// Fails now if `path` could not be written later. Nothing at `path` changes before the commit.
bool output_open(const char *path, struct output_file **file, struct failure *failure);
// Creates an empty STEM + SUFFIX, or else STEM-2 + SUFFIX and so on: never a file that exists.
// It is removed again if it is closed without a commit.
bool output_open_new(const char *stem, const char *suffix, struct output_file **file,
                     struct failure *failure);

const char *output_path(const struct output_file *file);
// Whether writes go straight out, and so cannot be replaced by a later commit.
bool output_is_direct(const struct output_file *file);

// Adds to the next contents, without buffering.
bool output_write(struct output_file *file, const void *bytes, size_t size,
                  struct failure *failure);
// Puts all that was written since the last commit in place of the file. May be repeated.
bool output_commit(struct output_file *file, struct failure *failure);
// Drops what was not committed. Takes NULL.
void output_close(struct output_file *file);

// Open, write, commit and close.
bool output_save(const char *path, const void *bytes, size_t size, struct failure *failure);

// Rewrites `path` to the file that would be replaced. Unlike realpath, this also follows a link to
// a file that does not exist yet. False leaves errno set.
bool path_follow_links(char path[PATH_MAX]);
