// What every format says about a history.
#pragma once

#include "bench/render/content/changes.h"

// One row through the commits, oldest first.
struct trend {
    const struct change *const *points;
    size_t count;
    double threshold_percent;
};

// Free it with trends_free, whatever trends_find returns.
struct trends {
    struct trend *items; // those that end in failure first, and then by how far they moved
    size_t count;
    size_t shown; // how many of the first get a table of their own
    const struct change **points;
    struct comparison newest; // the newest commit's changes and all notes; only the array is owned
    struct changes sorted;    // of `newest`
};

bool trends_find(const struct comparison *history, size_t most_shown, struct trends *trends,
                 struct failure *failure);
void trends_free(struct trends *trends);

// How a point differs from the last one before it that was measured, or from the oldest commit.
struct step {
    double ratio, from; // the step, and the ratio of the point before
    size_t commits;     // that it spans
    enum tone tone;     // TONE_PLAIN unless the step is real
};

struct step trend_step(const struct trend *trend, size_t index);
// "0a1b2c3 Its subject"
struct phrase commit_name(const struct change *change);
struct phrase trend_title(const struct trend *trend);
// The total, and the largest real step.
struct phrase trend_summary(const struct trend *trend);

// A line for each commit. `with_bars` is for formats that have no charts.
void write_trend(const struct document *document, const struct trend *trend, bool with_bars);
extern const char STEP_LEGEND[];
// The whole history. The last line is the last note, which is what bisect has found.
bool write_history(const struct document *document, const struct comparison *history,
                   struct failure *failure);
