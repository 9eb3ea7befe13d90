#include "bench/engine/gate/settings.h"

#include "bench/os/clock.h"

#include <math.h>

// Short slices keep the two sides close in time. Past a few dozen of them, what differs between
// processes outweighs what differs between slices, and a fresh pair is worth more.
static const struct pace QUICK_PACE = {
    .slice_seconds = 0.0005, .row_seconds = 0.016, .warm_up = true};
static const struct pace STANDARD_PACE = {
    .slice_seconds = 0.001, .row_seconds = 0.04, .warm_up = true};

// These leave room, within 15 s and 90 s, for making the inputs and finishing the last pair.
static const double QUICK_BUDGET_SECONDS = 12;
static const double STANDARD_BUDGET_SECONDS = 75;

struct match gate_match(const struct gate_request *request, size_t rows) {
    const struct selection *selection = request->selection;
    uint64_t seed = request->workload->seed;
    struct match match = {
        .metric = selection->metric,
        .limits = {selection->time_limit_seconds, selection->memory_limit_bytes},
        .pace = request->quick ? QUICK_PACE : STANDARD_PACE,
        .rule = {request->threshold_percent, rows > 0 ? rows : 1, selection->repetitions},
        .now = clock_seconds,
        .observer = request->observer,
        .random = {(unsigned short)seed, (unsigned short)(seed >> 16),
                   (unsigned short)(seed >> 32)},
    };
    if (!isnan(selection->min_time_seconds)) {
        match.pace.slice_seconds = selection->min_time_seconds;
    }
    return match;
}

struct budget gate_budget(const struct gate_request *request, bool known_rows) {
    if (!isnan(request->budget_seconds)) {
        return (struct budget){.seconds = request->budget_seconds, .share = 1};
    }
    if (request->quick) {
        return (struct budget){.seconds = QUICK_BUDGET_SECONDS, .share = 1};
    }
    return (struct budget){
        .seconds = STANDARD_BUDGET_SECONDS, .stretches = !known_rows, .share = 1};
}

bool gate_record(const struct duel *duels, size_t count, struct comparison *comparison,
                 struct failure *failure) {
    for (size_t i = 0; i < count; i++) {
        if (!comparison_add(comparison, &duels[i].change, failure)) {
            return false;
        }
    }
    return true;
}
