// Facts about this build. The build generates their definition; no text is NULL.
#pragma once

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
