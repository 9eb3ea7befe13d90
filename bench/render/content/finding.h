// What the rows show, in words that claim no more than they do.
#pragma once

#include "bench/render/races/race.h"

struct finding {
    struct phrase verdict; // "shrink wins", without a full stop
    struct phrase margin;  // sentences, such as "It is 2.90× as fast as runs."; may be empty
};

struct finding point_finding(const struct race *race, const struct sweep_point *point);
// The same as sentences, after `place` and a colon unless that is empty.
struct phrase finding_at(const struct race *race, const struct sweep_point *point,
                         const char *place);
// Who leads at most of a sweep's points, learnt batches aside, without a full stop.
struct phrase sweep_verdict(const struct race *race);
