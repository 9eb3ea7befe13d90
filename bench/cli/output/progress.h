// Shows the engine's progress and notes on standard error. The bar appears only on a terminal.
#pragma once

#include "bench/engine/request.h"

#include <stdio.h>

struct progress {
    bool on_terminal, colour, bar_is_shown;
    double started, drawn; // seconds on the monotonic clock
};

// The observer borrows `progress`. It may be called from several threads.
struct observer progress_start(struct progress *progress);
// Takes the bar off the screen: call it before printing anything else. A later step redraws it.
void progress_clear(struct progress *progress);

// Whether `stream` is a terminal that shows colour, and NO_COLOR is not set.
bool stream_takes_colour(FILE *stream);
