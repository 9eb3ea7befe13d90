#include "bench/engine/gate/duel.h"

#include "bench/results/verdict.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// A slice this long warms itself up.
static const double SELF_WARMING_NS = 100e6;

static const char *const side_names[] = {[SIDE_BASE] = "base", [SIDE_HEAD] = "head"};

struct duel duel_create(struct row row, struct entry entry) {
    return (struct duel){.change = {.row = row,
                                    .base = NAN,
                                    .head = NAN,
                                    .ratio = NAN,
                                    .low = NAN,
                                    .high = NAN,
                                    .pairs = UNKNOWN_COUNT,
                                    .verdict = VERDICT_INCONCLUSIVE},
                         .entry = entry,
                         .one_cpu = entry.threads == 1};
}

bool duel_is_open(const struct duel *duel) {
    return duel->change.verdict == VERDICT_INCONCLUSIVE && duel->change.row.status == ROW_OK;
}

size_t duels_open(const struct duel *duels, size_t count) {
    size_t open = 0;
    for (size_t i = 0; i < count; i++) {
        open += duel_is_open(&duels[i]);
    }
    return open;
}

void duel_free(struct duel *duel) {
    evidence_free(&duel->evidence);
}

// Whatever favours the side that goes first must favour each side as often.
static enum side draw_side(struct match *match) {
    return nrand48(match->random) < (1L << 30) ? SIDE_BASE : SIDE_HEAD;
}

static enum side other_side(enum side side) {
    return side == SIDE_BASE ? SIDE_HEAD : SIDE_BASE;
}

bool match_open(struct match *match, struct failure *failure) {
    enum side side = draw_side(match);
    struct contestant *first = match->sides[side];
    struct contestant *second = match->sides[other_side(side)];
    match->loaded = NULL;
    return first->type->open(first, failure) && second->type->open(second, failure);
}

void match_close(struct match *match) {
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        match->sides[side]->type->close(match->sides[side]);
    }
}

static bool load(struct match *match, const struct batch *batch, struct failure *failure) {
    for (size_t side = 0; side < SIDE_COUNT && batch != match->loaded; side++) {
        if (!match->sides[side]->type->load(match->sides[side], batch, failure)) {
            return false;
        }
    }
    match->loaded = batch;
    return true;
}

void duel_abandon(struct duel *duel, enum row_status status, enum side side, const char *why) {
    struct row row = duel->change.row;
    row.status = status;
    snprintf(duel->detail, sizeof duel->detail, "%s: %s", side_names[side], why);
    row.detail = duel->detail;
    duel->change = duel_create(row, duel->entry).change;
}

// Abandons the duel unless the attempt went well.
static bool went_well(const struct match *match, struct duel *duel, enum side side,
                      const struct attempt *attempt) {
    if (attempt->status == ROW_OK) {
        return true;
    }
    // A built-in variant that the base too can barely finish is just too slow for this workload.
    bool too_slow = attempt->status == ROW_TIMEOUT && !match->guests &&
                    (side == SIDE_BASE || duel->pass_ns > match->limits.seconds * 1e9 / 2);
    duel_abandon(duel, too_slow ? ROW_SKIPPED : attempt->status, side, attempt->detail);
    return false;
}

static void compare_answers(struct duel *duel, const uint64_t *base, const uint64_t *head,
                            size_t cases) {
    for (size_t i = 0; i < cases; i++) {
        if (base[i] != head[i]) {
            char why[128];
            snprintf(why, sizeof why, "case %zu gives %" PRIu64 ", but the base gives %" PRIu64,
                     i + 1, head[i], base[i]);
            duel_abandon(duel, ROW_WRONG, SIDE_HEAD, why);
            return;
        }
    }
}

bool duel_verify(struct match *match, struct duel *duel, struct failure *failure) {
    duel->change.row.detail = "the gate ended before it was measured";
    size_t cases = duel->batch == NULL ? 0 : duel->batch->cases;
    uint64_t *answers = calloc(cases + 1, SIDE_COUNT * sizeof *answers);
    bool ok = answers != NULL ? load(match, duel->batch, failure) : fail_out_of_memory(failure);
    for (enum side side = SIDE_BASE; ok && side < SIDE_COUNT && duel_is_open(duel); side++) {
        struct contestant *contestant = match->sides[side];
        struct attempt attempt;
        ok = contestant->type->answers(contestant, &duel->entry, &match->limits,
                                       answers + side * cases, &attempt, failure);
        if (ok && went_well(match, duel, side, &attempt)) {
            duel->pass_ns = fmax(duel->pass_ns, attempt.wall_ns);
            duel->answer_hash = attempt.answer_hash;
            // A foreign benchmark does not say how many threads it uses, but its CPU time does.
            duel->one_cpu &= duel->batch != NULL || !(attempt.cpu_ns > 1.1 * attempt.wall_ns);
        }
    }
    if (ok && answers != NULL && duel_is_open(duel)) {
        compare_answers(duel, answers, answers + cases, cases);
    }
    free(answers);
    return ok;
}

// The cost is positive if the duel is still open afterwards.
static bool measure(struct match *match, struct duel *duel, enum side side, uint64_t passes,
                    double *cost, struct failure *failure) {
    struct contestant *contestant = match->sides[side];
    struct attempt attempt;
    if (!contestant->type->sample(contestant, &duel->entry, &match->limits, passes, &attempt,
                                  failure)) {
        return false;
    }
    if (!went_well(match, duel, side, &attempt)) {
        return true;
    }
    *cost = match->metric == METRIC_TIME ? attempt.wall_ns : (double)attempt.instructions;
    if (attempt.answer_hash != duel->answer_hash) {
        duel_abandon(duel, ROW_WRONG, side,
                     "a measured pass gave other answers than the first pass");
    } else if (!(*cost > 0)) {
        duel_abandon(duel, ROW_SKIPPED, side, "a pass was measured as costing nothing");
    }
    return true;
}

// Odd, so that each side leads in as many ratios as it follows.
static size_t slices_in(double row_ns, double slice_ns) {
    return (size_t)fmax(MIN_SLICES, fmin(MAX_SLICES, row_ns / slice_ns)) | 1U;
}

bool duel_time(struct match *match, struct duel *duel, struct failure *failure) {
    enum { WARM_UP_SLICES = SIDE_COUNT };
    double pass_ns = fmax(1, duel->pass_ns);
    double passes = fmax(1, round(match->pace.slice_seconds * 1e9 / pass_ns));
    size_t slices = slices_in(match->pace.row_seconds * 1e9, passes * pass_ns);
    size_t dropped = match->pace.warm_up && passes * pass_ns < SELF_WARMING_NS ? WARM_UP_SLICES : 0;

    // Strict turns: each slice then finds the caches as the other side left them.
    double costs[WARM_UP_SLICES + MAX_SLICES];
    enum side first = draw_side(match);
    bool ok = load(match, duel->batch, failure);
    for (size_t i = 0; ok && i < dropped + slices && duel_is_open(duel); i++) {
        enum side side = i % 2 == 0 ? first : other_side(first);
        ok = measure(match, duel, side, (uint64_t)passes, &costs[i], failure);
    }
    if (!ok || !duel_is_open(duel)) {
        return ok;
    }
    struct pair_summary pair = pair_summarise(costs + dropped, slices, first == SIDE_HEAD);
    ok = evidence_add(&duel->evidence, pair, match->rule, &duel->change, failure);
    duel->pass_ns = fmax(duel->change.base, duel->change.head);
    return ok;
}

bool duel_count(struct match *match, struct duel *duel, struct failure *failure) {
    double counts[SIDE_COUNT] = {NAN, NAN};
    bool ok = load(match, duel->batch, failure);
    for (enum side side = SIDE_BASE; ok && side < SIDE_COUNT && duel_is_open(duel); side++) {
        ok = measure(match, duel, side, 1, &counts[side], failure);
    }
    if (ok && duel_is_open(duel)) {
        struct change *change = &duel->change;
        change->base = counts[SIDE_BASE];
        change->head = counts[SIDE_HEAD];
        change->low = change->high = change->ratio = change->head / change->base;
        change->pairs = 1;
        change->row.detail = "";
        change->verdict =
            verdict_from_interval(change->low, change->high, match->rule.threshold_percent);
    }
    return ok;
}
