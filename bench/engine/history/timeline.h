// What history and bisect share: the commits, and what the gate has found for each.
#pragma once

#include "bench/engine/history/history.h"

// One commit against the oldest.
struct timeline_point {
    bool is_tried;
    struct comparison found;
    const char *gap; // why nothing was found, or NULL
};

// It must not move once it is open.
struct timeline {
    const struct history_request *request;
    struct gate_request gate;        // for the next commit
    struct selection unexplained;    // `gate`'s selection, without --explain
    struct timeline_point *points;   // one for each commit
    size_t newest;                   // its index
    size_t done, expected;           // runs of the gate, for the progress bar
    bool explains_newest;            // if the request asks to explain at all
    struct build builds[SIDE_COUNT]; // so that the oldest commit is built only once
    struct arena *gaps;
};

void timeline_open(const struct history_request *request, double default_precision_percent,
                   struct timeline *timeline);
// Fills the commit's point. A broken commit leaves a gap, and is no failure. Only the newest commit
// is measured until it has a verdict.
bool timeline_measure(struct timeline *timeline, size_t index, struct failure *failure);
// Gates any commit against another.
bool timeline_compare(struct timeline *timeline, struct gate_request gate, size_t base, size_t head,
                      struct comparison *found, struct failure *failure);
// The change of the same row and metric, or NULL. The search starts at `hint`.
struct change *find_change(const struct comparison *found, const struct change *like, size_t hint);
// Adds the notes that `comparison` lacks.
void take_notes(const struct comparison *from, struct comparison *comparison);
// Adds the finished points to `comparison`, and frees the timeline.
void timeline_close(struct timeline *timeline, struct comparison *comparison);
