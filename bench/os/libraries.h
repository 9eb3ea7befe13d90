// What code an executable or a shared object really consists of.
#pragma once

#include "bench/base/buffer.h"

// Appends a line with the real path of each shared library that the file would load if it ran in
// `folder` (NULL for here), apart from the system's and the toolchain's. Nothing if that cannot be
// told.
bool libraries_list_private(const char *path, const char *folder, struct buffer *lines,
                            struct failure *failure);

// As opposed to a script.
bool file_is_machine_code(const char *path);
// False also if one of them cannot be read.
bool files_are_identical(const char *first, const char *second);
