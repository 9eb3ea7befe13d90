// Facts about this build. The build generates their definition; no text is NULL.
#pragma once

#include "bench/base/buffer.h"

struct build_info {
    const char *version;    // "1.0.0"
    const char *compiler;   // "gcc 12.2.0"
    const char *flags;      // "-O3 -DNDEBUG"
    const char *build_type; // "Release"
    const char *commit;     // 12 hex digits, then "-dirty" if tracked files differ; "" without git
    // The CMake arguments, ending in NULL, that give another tree the same compilers and flags.
    const char *const *cmake_arguments;
    // Where an installation keeps these, relative to the folder of the executable.
    const char *module_folder, *header_folder;
};

extern const struct build_info build_info;

// Finds the files that come with bench, relative to its executable, so that a build folder and an
// installation both work wherever they are moved. Each function appends to `path`, and fails with
// OUTCOME_CANNOT.
bool locate_executable(struct buffer *path, struct failure *failure);
// A loadable module, such as "kernelrace-opencv.so".
bool locate_module(const char *file_name, struct buffer *path, struct failure *failure);
// The folder that holds kernelrace.h.
bool locate_header_folder(struct buffer *path, struct failure *failure);
