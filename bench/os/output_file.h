// A file that is replaced whole or not at all. A symbolic link is followed, and an existing file
// keeps its mode. "-" is standard output; it, a pipe and a device are written directly.
#pragma once

#include "bench/base/failure.h"

#include <stddef.h>

struct output_file;

// Fails now if `path` could not be written later. Nothing at `path` changes before the commit.
bool output_open(const char *path, struct output_file **file, struct failure *failure);
// Writes go straight to the end of the file, after a blank line if it holds anything.
bool output_open_appending(const char *path, struct output_file **file, struct failure *failure);
// For NAME.EXT, or else NAME-2.EXT and so on: never a file that exists. The first commit settles
// the name, so nothing is left of a run that ends before it.
bool output_open_new(const char *path, struct output_file **file, struct failure *failure);

// The file that a commit replaces, or NULL if writes go straight out.
const char *output_target(const struct output_file *file);

// Adds to the next contents, without buffering. Neither this nor a commit allocates memory.
bool output_write(struct output_file *file, const void *bytes, size_t size,
                  struct failure *failure);
// Puts all that was written since the last commit in place of the file. May be repeated.
bool output_commit(struct output_file *file, struct failure *failure);
// Drops what was not committed. Takes NULL.
void output_close(struct output_file *file);

// Open, write, commit and close.
bool output_save(const char *path, const void *bytes, size_t size, struct failure *failure);

// Names an option's output, borrowing both texts, before anything is read or run.
void output_declare(const char *option, const char *path);
// Whether a declared output exists already, and so might be an input.
bool output_any_exists(void);
// Fails if a declared output would replace that file, and from then on no commit replaces it. As an
// input, "-" is whatever standard input was opened on.
bool output_refuse_input(const char *input, struct failure *failure);

// Whether two paths are one file, however they are spelt and whether or not it exists yet. "-" is
// standard output.
bool paths_are_same(const char *first, const char *second);
