#include "bench/cli/output/outputs.h"

#include "bench/os/machine.h"
#include "bench/render/render.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double REDRAW_SECONDS = 0.05;
#define ERASE_TO_END "\033[K"

static bool stream_takes_escapes(FILE *stream) {
    const char *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool stream_takes_colour(FILE *stream) {
    const char *no_colour = getenv("NO_COLOR");
    return stream_takes_escapes(stream) && !(no_colour && *no_colour);
}

// A bar that wrapped could not be erased, so it follows the window's width.
static size_t bar_columns(void) {
    struct winsize window = {0};
    bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
    return known && window.ws_col < TERMINAL_COLUMNS ? window.ws_col : TERMINAL_COLUMNS;
}

static void show_progress(void *state, double share_done, const char *activity) {
    struct progress *progress = state;
    flockfile(stderr);
    double now = clock_seconds();
    if (progress->on_terminal && now - progress->drawn >= REDRAW_SECONDS) {
        struct buffer line = {0};
        render_progress(share_done, now - progress->started, activity ? activity : "",
                        bar_columns(), progress->colour, &line);
        fprintf(stderr, "\r%s" ERASE_TO_END, buffer_text(&line));
        buffer_free(&line);
        progress->bar_is_shown = true;
        progress->drawn = now;
    }
    funlockfile(stderr);
}

static void show_note(void *state, const char *message) {
    flockfile(stderr);
    progress_clear(state);
    message_note("%s", message);
    funlockfile(stderr);
}

struct observer progress_start(struct progress *progress) {
    *progress = (struct progress){
        .on_terminal = stream_takes_escapes(stderr),
        .colour = stream_takes_colour(stderr),
        .started = clock_seconds(),
        .drawn = -INFINITY,
    };
    return (struct observer){.state = progress, .progress = show_progress, .note = show_note};
}

void progress_clear(struct progress *progress) {
    flockfile(stderr);
    if (progress->bar_is_shown) {
        fputs("\r" ERASE_TO_END, stderr);
    }
    progress->bar_is_shown = false;
    progress->drawn = -INFINITY;
    funlockfile(stderr);
}
