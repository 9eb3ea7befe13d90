// Samples are taken in rounds, each of which starts one racer later, so that drift hits all alike.
#include "bench/engine/run/contest.h"

#include "bench/stats/median.h"

#include <math.h>
#include <stdlib.h>

enum {
    DEFAULT_REPETITIONS = 11,
    MOST_EXCESS = 4, // how many times too long a sample may be before the next has fewer passes
};

static const double DEFAULT_MIN_TIME_NS = 1e7;
// By default a slow row gets fewer samples, down to the fewest that give an interval.
static const double ROW_BUDGET_NS = 5e8;
// Aiming a little past the least time saves taking samples again.
static const double MARGIN = 1.15;

static bool is_counting(const struct contest *contest) {
    return contest->selection->metric == METRIC_INSTRUCTIONS;
}

static double min_time_ns(const struct contest *contest) {
    double seconds = contest->selection->min_time_seconds;
    return isnan(seconds) ? DEFAULT_MIN_TIME_NS : seconds * 1e9;
}

static uint64_t passes_needed(const struct contest *contest, double pass_ns) {
    return (uint64_t)fmax(1, ceil(MARGIN * min_time_ns(contest) / fmax(pass_ns, 1)));
}

static size_t samples_wanted(const struct contest *contest, const struct racer *racer) {
    if (is_counting(contest)) {
        return 1;
    }
    if (contest->selection->repetitions != 0) {
        return (size_t)contest->selection->repetitions;
    }
    double affordable = ROW_BUDGET_NS / fmax(racer->pass_ns, 1);
    return (size_t)fmax((double)median_values_needed(0.95), fmin(affordable, DEFAULT_REPETITIONS));
}

static bool is_floor_needed(const struct contest *contest, const struct racer *floor) {
    for (size_t i = 0; i < contest->count; i++) {
        const struct racer *racer = &contest->racers[i];
        if (racer->has_answered && racer_is_running(racer) &&
            (racer->entry.threads == floor->entry.threads || floor->entry.threads == 1)) {
            return true;
        }
    }
    return false;
}

static bool line_up(const struct contest *contest, struct racer *racer, struct failure *failure) {
    if (!racer_is_running(racer) ||
        (racer->role == ROLE_READ_FLOOR && !is_floor_needed(contest, racer))) {
        return true;
    }
    racer->wanted = samples_wanted(contest, racer);
    racer->passes = racer->has_answered ? passes_needed(contest, racer->pass_ns) : 1;
    racer->wall_ns = calloc(racer->wanted, sizeof(double));
    racer->cpu_ns = calloc(racer->wanted, sizeof(double));
    return (racer->wall_ns != NULL && racer->cpu_ns != NULL) || fail_out_of_memory(failure);
}

// A sample leaves only a digest. Another pass may go wrong too, and then shows where.
static bool convict(const struct contest *contest, struct racer *racer, uint64_t answer_hash,
                    struct failure *failure) {
    struct contestant *contestant = racer->contestant;
    struct limits limits = contest_limits(contest, racer);
    racer_retire(racer, ROW_WRONG, "a timed pass: its answers differ from the verified ones");
    racer->answer_hash = answer_hash;
    struct attempt attempt;
    if (!contestant->type->answers(contestant, &racer->entry, &limits, contest->given, &attempt,
                                   failure)) {
        return false;
    }
    if (attempt.status != ROW_OK || racer_agrees(contest, racer, " in a later pass")) {
        racer_announce_wrong(contest, racer);
    }
    return true;
}

// A sample that turns out too short is dropped, and taken again with more passes.
static bool take_sample(const struct contest *contest, struct racer *racer,
                        struct failure *failure) {
    struct contestant *contestant = racer->counter != NULL ? racer->counter : racer->contestant;
    struct limits limits = contest_limits(contest, racer);
    struct attempt attempt;
    for (bool is_short = true; is_short;) {
        if (!contestant->type->sample(contestant, &racer->entry, &limits, racer->passes, &attempt,
                                      failure)) {
            return false;
        }
        if (!racer_survives(contest, racer, &attempt)) {
            return true;
        }
        if (racer->has_answered && attempt.answer_hash != racer->answer_hash) {
            return convict(contest, racer, attempt.answer_hash, failure);
        }
        is_short = !is_counting(contest) &&
                   fmax(attempt.wall_ns, 1) * (double)racer->passes < min_time_ns(contest);
        // On a crowded machine, a threaded pass can also turn a thousand times slower.
        uint64_t needed = passes_needed(contest, attempt.wall_ns);
        uint64_t most = is_short ? needed : MOST_EXCESS * needed;
        racer->passes = is_short || racer->passes > most ? most : racer->passes;
    }
    racer->instructions = attempt.instructions;
    racer->pass_ns = racer->wall_ns[racer->taken] = attempt.wall_ns;
    racer->cpu_ns[racer->taken++] = attempt.cpu_ns;
    return true;
}

static double share_done(const struct contest *contest) {
    double done = 0, all = 1;
    for (size_t i = 0; i < contest->count; i++) {
        const struct racer *racer = &contest->racers[i];
        double sample_ns = is_counting(contest) ? 1e9 : fmax(racer->pass_ns, min_time_ns(contest));
        done += sample_ns * (double)racer->taken;
        all += sample_ns * (double)(racer_is_running(racer) ? racer->wanted : racer->taken);
    }
    return VERIFY_SHARE + (1 - VERIFY_SHARE) * done / all;
}

// A racer with fewer samples than there are rounds has them spread evenly.
static bool is_due(const struct racer *racer, size_t round, size_t rounds) {
    return racer_is_running(racer) && racer->taken * rounds < (round + 1) * racer->wanted;
}

bool contest_measure(struct contest *contest, struct failure *failure) {
    size_t rounds = 0;
    for (size_t i = 0; i < contest->count; i++) {
        struct racer *racer = &contest->racers[i];
        if (!line_up(contest, racer, failure)) {
            return false;
        }
        rounds = racer->wanted > rounds ? racer->wanted : rounds;
    }
    for (size_t round = 0; round < rounds; round++) {
        for (size_t turn = 0; turn < contest->count; turn++) {
            struct racer *racer = &contest->racers[(round + turn) % contest->count];
            if (!is_due(racer, round, rounds)) {
                continue;
            }
            contest_progress(contest, share_done(contest),
                             is_counting(contest) ? "counting" : "timing", racer);
            if (!take_sample(contest, racer, failure)) {
                return false;
            }
        }
    }
    return true;
}
