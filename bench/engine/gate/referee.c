#include "bench/engine/gate/referee.h"

#include "bench/os/machine.h"

#include <math.h>
#include <stdio.h>

// While a row leans toward slower, the others take part in only one round of this many.
enum { ROUNDS_PER_TURN = 3 };

struct referee {
    struct match *match;
    struct duel *duels;
    size_t count;
    struct budget budget;
    double started;
    size_t pairs_needed, round;
    bool leaning_only; // in this round
};

static double elapsed(const struct referee *referee) {
    return referee->match->now() - referee->started;
}

static void show_progress(const struct referee *referee, const char *activity,
                          const struct duel *duel) {
    const struct observer *observer = referee->match->observer;
    if (observer == NULL || observer->progress == NULL) {
        return;
    }
    size_t position = (size_t)(duel - referee->duels);
    double share = (double)position / (double)referee->count;
    if (referee->match->metric == METRIC_TIME) {
        double by_pairs = (double)referee->round / (double)referee->pairs_needed;
        double by_time = elapsed(referee) / referee->budget.seconds;
        share = fmin(1, referee->budget.stretches ? fmin(by_pairs, by_time) : by_time);
    }
    char text[128];
    snprintf(text, sizeof text, "%s %s", activity, duel->change.row.variant);
    observer->progress(observer->state,
                       referee->budget.share_before + referee->budget.share * share, text);
}

// Takes every open duel through one step, whatever the budget.
static bool take_step(struct referee *referee, const char *activity,
                      bool (*step)(struct match *, struct duel *, struct failure *),
                      struct failure *failure) {
    bool ok = match_open(referee->match, failure);
    for (size_t i = 0; ok && i < referee->count; i++) {
        struct duel *duel = &referee->duels[i];
        if (duel_is_open(duel)) {
            show_progress(referee, activity, duel);
            ok = step(referee->match, duel, failure);
        }
    }
    match_close(referee->match);
    return ok;
}

static bool wants_pair(const struct referee *referee, const struct duel *duel) {
    bool owed = referee->budget.stretches && duel->evidence.count < referee->pairs_needed;
    return duel_is_open(duel) && (owed || elapsed(referee) < referee->budget.seconds);
}

static bool leans_slower(const struct referee *referee, const struct duel *duel) {
    return wants_pair(referee, duel) &&
           duel->change.ratio > 1 + referee->match->rule.threshold_percent / 100;
}

static bool takes_part(const struct referee *referee, const struct duel *duel) {
    return referee->leaning_only ? leans_slower(referee, duel) : wants_pair(referee, duel);
}

static bool any_duel(const struct referee *referee,
                     bool (*holds)(const struct referee *, const struct duel *)) {
    for (size_t i = 0; i < referee->count; i++) {
        if (holds(referee, &referee->duels[i])) {
            return true;
        }
    }
    return false;
}

// Virtual CPUs differ in speed from moment to moment, so where one will do, both sides share it.
static bool take_pair(struct referee *referee, bool one_cpu, struct failure *failure) {
    bool opened = false;
    bool ok = true;
    for (size_t i = 0; ok && i < referee->count; i++) {
        // Rotated, so that the end of the budget does not always cut off the same rows.
        struct duel *duel = &referee->duels[(referee->round + i) % referee->count];
        if (duel->one_cpu != one_cpu || !takes_part(referee, duel)) {
            continue;
        }
        if (!opened) {
            opened = true;
            if (one_cpu) {
                machine_confine();
            }
            ok = match_open(referee->match, failure);
        }
        show_progress(referee, "timing", duel);
        ok = ok && duel_time(referee->match, duel, failure);
    }
    if (opened) {
        // Released first: while bench waits for the processes, it can move to an idler CPU.
        machine_release();
        match_close(referee->match);
    }
    return ok;
}

bool referee_duels(struct match *match, struct duel *duels, size_t count, struct budget budget,
                   struct failure *failure) {
    struct referee referee = {.match = match,
                              .duels = duels,
                              .count = count,
                              .budget = budget,
                              .started = match->now(),
                              .pairs_needed = evidence_pairs_needed(match->rule)};
    bool ok = take_step(&referee, "verifying", duel_verify, failure);
    if (match->metric == METRIC_INSTRUCTIONS) {
        return ok && take_step(&referee, "counting", duel_count, failure);
    }
    for (; ok && any_duel(&referee, wants_pair); referee.round++) {
        referee.leaning_only = referee.round >= referee.pairs_needed &&
                               referee.round % ROUNDS_PER_TURN != 0 &&
                               any_duel(&referee, leans_slower);
        ok = take_pair(&referee, true, failure) && take_pair(&referee, false, failure);
    }
    return ok;
}
