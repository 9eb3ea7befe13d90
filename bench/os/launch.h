// Starts a keeper for a program, with its descriptors and environment in place.
#pragma once

#include "bench/os/process.h"

#include <sys/types.h>

// bench's ends of the connections; -1 where there is none.
enum { LINK_CHANNEL, LINK_KEEPER, LINK_OUTPUT, LINK_ERRORS, LINK_COUNT };

// `tmpdir` is the program's $TMPDIR, or NULL. `links` start as -1, and the caller closes them
// whatever is returned.
bool launch_keeper(const struct process_spec *spec, const char *tmpdir, bool with_channel,
                   pid_t *keeper, int links[LINK_COUNT], struct failure *failure);
