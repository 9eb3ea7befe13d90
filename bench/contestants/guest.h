// A user's own contestants, from --plugin and --cmd.
#pragma once

#include "bench/contestants/contestant.h"

struct guest {
    enum { GUEST_PLUGIN, GUEST_COMMAND } kind;
    const char *source; // the file or the command
    const char *name;   // NULL unless --name gave one
};

// What its rows are called: the given name, or else the command or the plugin's path as typed.
const char *guest_name(const struct guest *guest);

// Whether a path names a plugin by its ending: .c, .cc, .cpp, .cxx, .c++, .C or .so.
bool guest_is_plugin_path(const char *path);

// A guest that is ready to run, which for a source file means compiled. Starts as {0}.
struct prepared_guest {
    struct guest guest;
    struct buffer library; // a plugin's shared object, as an absolute path
    struct buffer scratch; // the folder that it was compiled into, if any
};

// A missing file or a compiler's error is OUTCOME_BAD_INPUT. What the compiler printed, errors or
// warnings, is added to `notes` for the caller to show. Release it whatever is returned.
bool guest_prepare(const struct guest *guest, struct prepared_guest *prepared, struct buffer *notes,
                   struct failure *failure);
// A new contestant, not yet open, which must be destroyed before `prepared` is released.
bool guest_contestant(const struct prepared_guest *prepared, struct contestant **contestant,
                      struct failure *failure);
void guest_release(struct prepared_guest *prepared);

// Appends the path of the module that --peers adds. Fails if it was not built.
bool peer_locate(struct buffer *path, struct failure *failure);
