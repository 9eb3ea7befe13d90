// Moves the code that a build has made, without changing the build or compiling again. The build's
// links are recorded, and those of the files that matter are made again after padding.
#pragma once

#include "bench/base/buffer.h"
#include "bench/base/placement.h"

// Starts as {0}.
struct placements {
    const char *folder; // of the records and the placed files
    struct built_file {
        const char *path;
        bool is_moved;
    } * files;
    size_t file_count, capacity;
    size_t linked;   // how many of those have been tried
    size_t wanted;   // at most so many placements are linked
    size_t count;    // of placements that each moved file has; 0 if there is no such file
    size_t current;  // 0 is the files as they were built
    bool is_partial; // some machine code could not be linked again
    struct placements *libraries; // of another build, which move along with these; or NULL
    struct arena *texts;
};

// Appends shell commands after which gcc and clang record their links in the new `folder`, beside
// what is built. The caller removes it. `linkers` gets the scripts that do that;
// ccache hashes its path, so builds that share a cache need the same.
bool placements_record(struct placements *placements, const char *folder, const char *linkers,
                       struct buffer *script, struct failure *failure);
// Names a file that the build has made and that is run or loaded, by its real path.
void placements_add(struct placements *placements, const char *path);
// Makes the placements of the files that were added since the last time.
bool placements_link(struct placements *placements, struct failure *failure);
// Replaces the files by those of that placement. No process may be about to open them.
bool placements_switch(struct placements *placements, size_t placement, struct failure *failure);
void placements_free(struct placements *placements);
