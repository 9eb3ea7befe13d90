// Stop signals: SIGINT, SIGTERM, SIGHUP, and SIGPIPE from a closed pipe. Once they are caught, work
// that sees one winds down, saves what is finished, and main exits with 128 + the signal.
#pragma once

#include "bench/base/failure.h"

// Call before starting threads, and only around work that looks at stop_signal: until then the
// signals end bench at once, which suits a filter. Blocking calls are interrupted, not restarted. A
// signal that is ignored (nohup) stays so, and one repeated a second later ends bench at once.
bool stop_catch_signals(struct failure *failure);
// The first that arrived, or 0.
int stop_signal(void);
// False, with a failure that names the signal, once one has arrived.
bool stop_check(struct failure *failure);
// Becomes readable when one arrives, for poll. -1 while they are not caught.
int stop_descriptor(void);
