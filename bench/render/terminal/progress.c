// The progress line.
#include "bench/render/terminal/terminal.h"

#include <math.h>

enum { PROGRESS_COLUMNS = 20, FIGURES_COLUMNS = 24 };

// Empty until enough has been done to go by.
static struct phrase time_left(double share_done, double elapsed_seconds) {
    double seconds = ceil(elapsed_seconds * (1 - share_done) / share_done);
    if (!(elapsed_seconds >= 0.5 && seconds < 1000 * 3600)) {
        return (struct phrase){0};
    }
    return seconds < 100 ? phrase_of("  %.0f s left", seconds)
                         : phrase_of("  %.0f min left", seconds / 60);
}

void render_progress(double share_done, double elapsed_seconds, const char *activity,
                     size_t columns, bool colour, struct buffer *out) {
    const struct document document = {.out = out, .colour = colour};
    double share = fmin(fmax(share_done, 0), 1);
    size_t room = columns > 0 ? columns - 1 : 0;
    if (room > PROGRESS_COLUMNS + FIGURES_COLUMNS) {
        struct phrase bar = phrase_bar(share, PROGRESS_COLUMNS);
        terminal_span(&document, TONE_GOOD, bar.text);
        struct phrase rest = {0};
        for (size_t i = text_width(bar.text); i < PROGRESS_COLUMNS; i++) {
            phrase_add(&rest, "·");
        }
        terminal_span(&document, TONE_FAINT, rest.text);
        buffer_putc(out, ' ');
        room -= PROGRESS_COLUMNS + 1;
    }
    struct phrase text = phrase_of("%3.0f%%%s  %s", floor(100 * share),
                                   time_left(share, elapsed_seconds).text, activity);
    buffer_puts(out, text_clip(text.text, room).text);
}
