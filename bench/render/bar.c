// Bars for the terminal: the speed-up's, and the progress line.
#include "bench/render/bar.h"

#include "bench/render/document.h"
#include "bench/render/render.h"
#include "bench/render/width.h"

#include <math.h>

enum { PROGRESS_COLUMNS = 20, FIGURES_COLUMNS = 24 };

struct phrase bar_of(double share, size_t columns) {
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    struct phrase bar = {0};
    if (!(share > 0)) {
        return bar;
    }
    size_t length = (size_t)fmax(1, round(fmin(share, 1) * 8 * (double)columns));
    for (size_t i = 0; i < length / 8; i++) {
        phrase_add(&bar, "█");
    }
    phrase_add(&bar, "%s", eighths[length % 8]);
    return bar;
}

// Empty until enough has been done to go by.
static struct phrase time_left(double share_done, double elapsed_seconds) {
    double seconds = ceil(elapsed_seconds * (1 - share_done) / share_done);
    if (!(elapsed_seconds >= 0.5 && seconds < 1000 * 3600)) {
        return (struct phrase){0};
    }
    if (seconds < 100) {
        return phrase_of("  %.0f s left", seconds);
    }
    double minutes = round(seconds / 60);
    if (minutes < 100) {
        return phrase_of("  %.0f min left", minutes);
    }
    return phrase_of("  %.1f h left", minutes / 60);
}

void render_progress(double share_done, double elapsed_seconds, const char *activity,
                     size_t columns, bool colour, struct buffer *out) {
    const struct document document = {out, FORMAT_TERMINAL, colour};
    double share = fmin(fmax(share_done, 0), 1);
    size_t room = columns > 0 ? columns - 1 : 0;
    if (room > PROGRESS_COLUMNS + FIGURES_COLUMNS) {
        struct phrase bar = bar_of(share, PROGRESS_COLUMNS);
        document_span(&document, TONE_GOOD, bar.text);
        struct phrase rest = {0};
        for (size_t i = text_width(bar.text); i < PROGRESS_COLUMNS; i++) {
            phrase_add(&rest, "·");
        }
        document_span(&document, TONE_FAINT, rest.text);
        buffer_putc(out, ' ');
        room -= PROGRESS_COLUMNS + 1;
    }
    struct phrase text = phrase_of("%3.0f%%%s  %s", floor(100 * share),
                                   time_left(share, elapsed_seconds).text, activity);
    text_clip(out, text.text, room);
}
