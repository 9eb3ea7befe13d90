#include "bench/engine/gate/gate.h"

#include "bench/contestants/gbench.h"
#include "bench/engine/gate/settings.h"
#include "bench/engine/gate/sides.h"
#include "bench/engine/plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Every slice is a process of its own, so the fewest slices that cancel drift make the best pair.
static const struct pace FOREIGN_PACE = {.slice_seconds = 0.005};

struct foreign_side {
    struct contestant *contestant;
    struct gbench_names names;
};

static bool prepare_side(const struct gate_request *request, const char *path, double min_time,
                         struct foreign_side *side, struct failure *failure) {
    struct buffer executable = {0};
    bool ok = side_executable("--gbench", path, &executable, failure) &&
              gbench_list(buffer_text(&executable), request->filter,
                          request->selection->time_limit_seconds, &side->names, failure) &&
              gbench_create(buffer_text(&executable), min_time, &side->contestant, failure);
    buffer_free(&executable);
    return ok;
}

static struct duel benchmark_duel(const char *name, enum verdict verdict) {
    struct row row = row_blank();
    row.variant = name;
    struct duel duel = duel_create(row, (struct entry){.variant = name, .isa = "", .threads = 1});
    duel.change.verdict = verdict;
    duel.one_cpu = !gbench_suggests_threads(name);
    return duel;
}

// The head's benchmarks in its order, then those that it has lost. Returns how many.
static size_t line_up(const struct gbench_names *base, const struct gbench_names *head,
                      struct shard shard, struct duel *duels) {
    size_t count = 0;
    uint64_t index = 0;
    for (size_t i = 0; i < head->count; i++) {
        if (shard_holds(shard, index++)) {
            bool common = gbench_names_hold(base, head->items[i]);
            duels[count++] =
                benchmark_duel(head->items[i], common ? VERDICT_INCONCLUSIVE : VERDICT_NEW);
        }
    }
    for (size_t i = 0; i < base->count; i++) {
        if (!gbench_names_hold(head, base->items[i]) && shard_holds(shard, index++)) {
            duels[count++] = benchmark_duel(base->items[i], VERDICT_MISSING);
        }
    }
    return count;
}

static bool hold_match(const struct gate_request *request, struct pace pace,
                       const struct foreign_side sides[SIDE_COUNT], struct comparison *comparison,
                       struct failure *failure) {
    const struct gbench_names *base = &sides[SIDE_BASE].names;
    const struct gbench_names *head = &sides[SIDE_HEAD].names;
    if (base->count + head->count == 0) {
        return fail_with(failure, OUTCOME_CANNOT, "neither executable lists a benchmark%s",
                         request->filter == NULL ? "" : " that matches --filter");
    }
    struct duel *duels = calloc(base->count + head->count, sizeof *duels);
    if (duels == NULL) {
        return fail_out_of_memory(failure);
    }
    size_t count = line_up(base, head, request->shard, duels);
    struct match match = gate_match(request, duels_open(duels, count));
    match.sides[SIDE_BASE] = sides[SIDE_BASE].contestant;
    match.sides[SIDE_HEAD] = sides[SIDE_HEAD].contestant;
    match.guests = true;
    match.pace = pace;
    bool ok = referee_duels(&match, duels, count, gate_budget(request, false), failure);
    ok = gate_record(duels, count, comparison, failure) && ok;
    for (size_t i = 0; i < count; i++) {
        duel_free(&duels[i]);
    }
    free(duels);
    return ok;
}

bool gate_gbench(const struct gate_request *request, struct comparison *comparison,
                 struct failure *failure) {
    struct pace pace = FOREIGN_PACE;
    if (!isnan(request->selection->min_time_seconds)) {
        pace.slice_seconds = request->selection->min_time_seconds;
    }
    struct foreign_side sides[SIDE_COUNT] = {{0}, {0}};
    bool ok =
        prepare_side(request, request->base, pace.slice_seconds, &sides[SIDE_BASE], failure) &&
        prepare_side(request, request->head, pace.slice_seconds, &sides[SIDE_HEAD], failure) &&
        hold_match(request, pace, sides, comparison, failure);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        if (sides[side].contestant != NULL) {
            sides[side].contestant->type->destroy(sides[side].contestant);
        }
        gbench_names_free(&sides[side].names);
    }
    return ok;
}
