// What goes to standard error: the progress bar, and messages, which take it off the screen.
#include "bench/cli/output/outputs.h"

#include "bench/base/text.h"
#include "bench/os/machine.h"
#include "bench/render/render.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double REDRAW_SECONDS = 0.05;
#define ERASE_TO_END "\033[K"

// Standard error's lock guards it. The times are seconds on the monotonic clock.
static struct {
    bool is_wanted;
    double started, drawn; // -INFINITY while the bar is off the screen
} bar = {.drawn = -INFINITY};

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

static void show_progress(void *unused, double share_done, const char *activity) {
    (void)unused;
    flockfile(stderr);
    double now = clock_seconds();
    if (now - bar.drawn >= REDRAW_SECONDS && bar.is_wanted) {
        AUTO(buffer) line = {0};
        render_progress(share_done, now - bar.started, activity ? activity : "", bar_columns(),
                        stream_takes_colour(stderr), &line);
        fprintf(stderr, "\r%s" ERASE_TO_END, buffer_text(&line));
        bar.drawn = now;
    }
    funlockfile(stderr);
}

static void show_note(void *unused, const char *message) {
    (void)unused;
    message_note("%s", message);
}

const struct observer *progress_start(void) {
    static const struct observer observer = {.progress = show_progress, .note = show_note};
    bar.is_wanted = stream_takes_escapes(stderr);
    bar.started = clock_seconds();
    return &observer;
}

void progress_clear(void) {
    flockfile(stderr);
    fputs(isfinite(bar.drawn) ? "\r" ERASE_TO_END : "", stderr);
    bar.drawn = -INFINITY;
    funlockfile(stderr);
}

void message_print(const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    AUTO(buffer) shown = {0};
    escape_terminal_lines(&shown, text);
    free(text);
    if (shown.length > 0 && shown.data[shown.length - 1] == '\n') {
        buffer_truncate(&shown, shown.length - 1);
    }
    // Where both streams go to one place, the message belongs after what was printed before it.
    fflush(stdout);
    flockfile(stderr);
    progress_clear();
    fprintf(stderr, "bench: %s%s\n", label, buffer_text(&shown));
    funlockfile(stderr);
}
