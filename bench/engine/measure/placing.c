// Which placement of the code a sample is taken in, and what the samples show of them.
#include "bench/engine/measure/internal.h"
#include "bench/project/placements.h"

#include <sys/param.h>

static const double RACE_THRESHOLD_PERCENT = 5;

bool placing_prepare(const struct measurement *measurement, struct group *group,
                     struct failure *failure) {
    double threshold = group->goal.threshold_percent;
    group->placements = 1;
    for (size_t i = 0; measurement->metric == METRIC_TIME && i < group->count; i++) {
        struct contestant *contestant = group->rows[i]->contestant;
        size_t count = contestant->spec.placements == NULL ? contestant->catalog->placements : 0;
        bool is_partial = false;
        for (struct placements *files = contestant->spec.placements; files;
             files = files->libraries) {
            files->wanted = group->goal.takes_no_more ? group->goal.least_samples : PLACEMENTS;
            if (!placements_link(files, failure)) {
                return false;
            }
            count = count == 0 || (files->count > 0 && files->count < count) ? files->count : count;
            is_partial |= files->is_partial;
        }
        group->rows[i]->is_moved = count > 1;
        group->rows[i]->threshold_percent = isnan(threshold) ? RACE_THRESHOLD_PERCENT : threshold;
        contestant->spec.is_unmoved = count == 0 || is_partial;
        if (count > 1) {
            group->placements = group->placements > 1 ? MIN(group->placements, count) : count;
        }
    }
    return true;
}

bool placing_set(struct group *group, size_t placement, struct failure *failure) {
    bool ok = true;
    for (size_t i = 0; ok && i < group->count; i++) {
        struct row_state *row = group->rows[i];
        if (row->is_moved) {
            row->placement = placement;
            contestant_close(row->contestant);
            for (struct placements *files = row->contestant->spec.placements; ok && files;
                 files = files->libraries) {
                ok = placements_switch(files, placement, failure);
            }
        }
    }
    return ok;
}

struct phrase placing_describe(const struct row_state *row) {
    if (!row->is_moved || row->samples.count == 0) {
        return (struct phrase){0};
    }
    struct estimate range =
        range_of_placements(row->samples.series[SERIES_COST], row->samples.count);
    return range.high > range.low * (1 + row->threshold_percent / 100)
               ? phrase_of("from %s to %s", units_time(range.low).text, units_time(range.high).text)
               : (struct phrase){0};
}
