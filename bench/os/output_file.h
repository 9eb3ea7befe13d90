// A file that is replaced whole or not at all. A symbolic link is followed, and an existing file
// keeps its mode. "-" is standard output; it, a pipe and a device are written directly.
#pragma once

#include "bench/base/buffer.h"

#include <limits.h>
#include <stddef.h>

struct output_file;

// Fails now if `path` could not be written later. Nothing at `path` changes before the commit.
bool output_open(const char *path, struct output_file **file, struct failure *failure);
// Writes go straight to the end of the file, after a blank line if it holds anything.
bool output_open_appending(const char *path, struct output_file **file, struct failure *failure);
// For STEM + SUFFIX, or else STEM-2 + SUFFIX and so on: never a file that exists. The first commit
// settles the name, so nothing is left of a run that ends before it.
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

struct output_part {
    const char *suffix;
    const struct buffer *text;
};

// Saves each part as STEM + its suffix, but never in place of a file that holds something else:
// `stem` then gains "-2", "-3" and so on.
bool output_save_parts(struct buffer *stem, const struct output_part *parts, size_t count,
                       struct failure *failure);

// Rewrites `path` to the file that would be replaced. Unlike realpath, this also follows a link to
// a file that does not exist yet. False leaves errno set.
bool path_follow_links(char path[PATH_MAX]);
