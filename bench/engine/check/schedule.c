#include "bench/engine/check/internal.h"

#include <math.h>
#include <sys/param.h>

// Exhaustive cases get one part in this many.
enum { PARTS = 4 };

struct hunt_schedule schedule_create(const struct hunt *hunt, struct hunt_budget budget,
                                     bool one_at_a_time) {
    struct hunt_schedule schedule = {.budget = budget};
    uint64_t left = budget.count ? budget.count : UINT64_MAX;
    for (enum hunt_stream stream = 0; stream < HUNT_STREAMS; stream++) {
        uint64_t share = stream == HUNT_EXHAUSTIVE ? left / PARTS : left;
        schedule.most_at_once[stream] = one_at_a_time ? 1 : hunt_at_once(hunt, stream);
        schedule.next[stream] = budget.shard.index - 1;
        uint64_t length = hunt_length(hunt, stream);
        schedule.end[stream] = MIN(length, share);
        left -= schedule.end[stream];
    }
    return schedule;
}

static bool has_more(const struct hunt_schedule *schedule, enum hunt_stream stream) {
    return schedule->next[stream] < schedule->end[stream];
}

static enum hunt_stream choose_stream(const struct hunt_schedule *schedule) {
    if (has_more(schedule, HUNT_OPENING)) {
        return HUNT_OPENING;
    }
    bool behind = schedule->spent[HUNT_EXHAUSTIVE] * (PARTS - 1) <= schedule->spent[HUNT_MIXED];
    return has_more(schedule, HUNT_EXHAUSTIVE) && (behind || !has_more(schedule, HUNT_MIXED))
               ? HUNT_EXHAUSTIVE
               : HUNT_MIXED;
}

bool schedule_next(struct hunt_schedule *schedule, double elapsed, struct hunt_range *range) {
    enum hunt_stream stream = choose_stream(schedule);
    bool is_owed = stream == HUNT_OPENING || schedule->handed_out < schedule->budget.least;
    if (!has_more(schedule, stream) || (!is_owed && elapsed >= schedule->budget.seconds)) {
        return false;
    }
    uint64_t first = schedule->next[stream], step = schedule->budget.shard.count;
    uint64_t left = (schedule->end[stream] - first - 1) / step + 1;
    // Groups start small and double, so that a slow contestant does not overrun by much.
    uint64_t count = MIN(MIN(left, schedule->most_at_once[stream]), first / step + 1);
    *range = (struct hunt_range){stream, first, step, count};
    schedule->next[stream] += count * step;
    schedule->handed_out += count;
    if (schedule->budget.count) { // the order must then not depend on timing
        schedule->spent[stream] += (double)count;
    }
    return true;
}

void schedule_charge(struct hunt_schedule *schedule, enum hunt_stream stream, double seconds) {
    if (!schedule->budget.count) {
        schedule->spent[stream] += seconds;
    }
}

double schedule_share_done(const struct hunt_schedule *schedule, double elapsed) {
    double share = elapsed / schedule->budget.seconds, handed_out = 0;
    for (enum hunt_stream stream = 0; stream < HUNT_STREAMS; stream++) {
        handed_out += (double)MIN(schedule->next[stream], schedule->end[stream]);
    }
    if (schedule->budget.count) {
        share = fmax(share, handed_out / (double)schedule->budget.count);
    }
    return fmin(share, 1);
}
