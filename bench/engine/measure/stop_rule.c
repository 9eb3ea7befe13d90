// What a group's samples show so far, and whether it needs more.
#include "bench/engine/measure/internal.h"

// A slow path that is taken once in ten stays unseen for 60 passes with a chance of 0.2%. A slow
// group has to do with fewer, and so do rows that lie further apart than the factor.
static const double ENOUGH_PASSES = 60, ENOUGH_NS = 30e9, FAR_APART = 4;
// Two counts that are this close show that a row's cost does not vary.
static const double REPEATABLE_SHARE = 0.001;
enum {
    MOST_SAMPLES = 1000,
    SUSPECT_SAMPLES = 50, // however long they take; half of them once the gate has failed
    SUSPECT_WEIGHT = 3,   // a row that may be slower matters most
};
// A gate's row that has had this much, and is no suspect, is too noisy or too near its threshold to
// be worth the wait.
static const double AMPLE_PASSES = 300, AMPLE_SECONDS = 5;

static bool has_threshold(const struct group *group) {
    return !isnan(group->goal.threshold_percent);
}

static bool has_least_samples(const struct group *group) {
    return group_samples(group) >= LEAST_SAMPLES && !group->is_on_trial;
}

static double limit_of(const struct judgement *judgement) {
    return 1 + judgement->threshold_percent / 100;
}

// Of a row's cost to the first row's, on the samples from `first` on. It has no interval while
// the samples may prove too short.
static struct estimate ratio_of(const struct group *group, size_t series, size_t row, size_t first,
                                double risk) {
    if (group_samples(group) == 0) {
        return (struct estimate){NAN, NAN, NAN};
    }
    size_t count = group_samples(group) - first, round = group_round(group);
    count -= count > round ? count % round : 0;
    ratio_estimator *estimate = !has_threshold(group) ? estimate_beyond_placements
                                : round > 1           ? estimate_in_rounds
                                                      : estimate_ratio;
    struct estimate ratio = estimate(group->rows[row]->samples.series[series] + first,
                                     group->rows[0]->samples.series[series] + first, count, risk);
    return group->is_on_trial ? (struct estimate){ratio.value, NAN, NAN} : ratio;
}

// A count that comes out the same twice needs no interval. A time never does.
static bool repeats(const struct measurement *measurement, const struct group *group) {
    bool found = measurement->metric != METRIC_TIME && group_samples(group) >= 2;
    for (size_t row = 0; found && row < group->count; row++) {
        const double *costs = group->rows[row]->samples.series[SERIES_COST];
        for (size_t i = 1; i < group_samples(group); i++) {
            found &= fabs(costs[i] - costs[0]) <= REPEATABLE_SHARE * costs[0];
        }
    }
    return found;
}

// Whether an occasional slow path would have shown by now. A row that has failed once must also
// show that this does not recur.
static bool has_run_enough(const struct measurement *measurement, const struct group *group,
                           double ratio) {
    double apart = fmax(ratio, 1 / ratio);
    bool enough = true, is_slow = false;
    for (size_t i = 0; measurement->metric == METRIC_TIME && i < group->count; i++) {
        const struct row_state *row = group->rows[i];
        double tries = row->failed_at_once ? (double)row->samples.count
                                           : row->samples.passes * fmax(1, apart / FAR_APART);
        enough &= !row->may_vary || tries >= ENOUGH_PASSES;
        is_slow |= row->samples.passes * row->pass_ns >= ENOUGH_NS;
    }
    return enough || is_slow;
}

// The samples that raised the suspicion and those after them are independent tests, so over all
// rivals the risk of a false alarm is still that of one interval.
static bool is_confirmed(const struct group *group, struct judgement *judgement) {
    if (judgement->suspected_at == 0) {
        judgement->suspected_at = group_samples(group);
    }
    double risk = fmin(INTERVAL_RISK, 1 / (double)group->goal.rivals);
    return ratio_of(group, judgement->series, 1, judgement->suspected_at, risk).low >
           limit_of(judgement);
}

static const char TOO_FEW_RUNS[] = "too few runs to have met an occasional slow one";

// "" if nothing speaks against the verdict that the interval gives.
static const char *doubt_of(const struct measurement *measurement, const struct group *group,
                            struct judgement *judgement, enum verdict verdict) {
    if (isnan(judgement->ratio.low)) {
        return "too few pairs for an interval";
    }
    if (group_samples(group) < group->goal.least_samples) {
        return "fewer pairs than --repetitions asks for";
    }
    if (verdict == VERDICT_SLOWER && !repeats(measurement, group) &&
        !is_confirmed(group, judgement)) {
        return "looks slower, but fresh pairs have not confirmed it";
    }
    bool is_enough = has_run_enough(measurement, group, judgement->ratio.value);
    return verdict == VERDICT_INCONCLUSIVE || is_enough ? "" : TOO_FEW_RUNS;
}

// Also widens the group's precision to that of the row's ratio.
static struct estimate estimate_row(const struct measurement *measurement, struct group *group,
                                    size_t series, size_t row) {
    if (row >= group->count) {
        return (struct estimate){NAN, NAN, NAN};
    }
    struct estimate ratio = ratio_of(group, series, row, 0, INTERVAL_RISK);
    if (repeats(measurement, group)) {
        ratio.low = ratio.high = ratio.value;
    }
    double reach = 100 * (fmax(ratio.high / ratio.value, ratio.value / ratio.low) - 1);
    // The read floor's speed is only for comparison.
    if (group->rows[row]->variant != NULL) {
        group->precision_percent = fmax(group->precision_percent, reach);
    }
    return ratio;
}

void stop_rule_judge(const struct measurement *measurement, struct group *group) {
    group->precision_percent = has_least_samples(group) ? 0 : NAN;
    for (size_t i = 1; !has_threshold(group) && !group->goal.takes_no_more && i < group->count;
         i++) {
        estimate_row(measurement, group, SERIES_COST, i);
    }
    for (size_t i = 0; i < group->judgement_count; i++) {
        struct judgement *it = &group->judgements[i];
        it->ratio = estimate_row(measurement, group, it->series, 1);
        enum verdict verdict =
            verdict_from_interval(it->ratio.low, it->ratio.high, it->threshold_percent);
        it->doubt = doubt_of(measurement, group, it, verdict);
        it->verdict = it->doubt[0] == '\0' ? verdict : VERDICT_INCONCLUSIVE;
        if (it->doubt == TOO_FEW_RUNS) {
            it->ratio.low = it->ratio.high = NAN; // it would promise too much
        }
    }
}

static bool any_judgement(const struct group *group, bool (*is_so)(const struct judgement *)) {
    bool found = false;
    for (size_t i = 0; i < group->judgement_count; i++) {
        found |= is_so(&group->judgements[i]);
    }
    return found;
}

static bool is_undecided(const struct judgement *judgement) {
    return judgement->verdict == VERDICT_INCONCLUSIVE;
}

static bool fails_gate(const struct judgement *judgement) {
    return judgement->verdict == VERDICT_SLOWER && !judgement->is_allowed;
}

static bool is_suspect(const struct judgement *judgement) {
    return is_undecided(judgement) && judgement->ratio.value > limit_of(judgement);
}

static bool shows_anything(const struct judgement *judgement) {
    return !is_undecided(judgement) || (is_suspect(judgement) && !judgement->is_allowed);
}

// A row that is not slower is decided, but one that seems faster is worth a closer look.
static bool is_unsettled(const struct judgement *judgement) {
    return is_undecided(judgement) ||
           (judgement->verdict == VERDICT_SAME && judgement->ratio.value < 1 / limit_of(judgement));
}

static bool has_too_few_runs(const struct judgement *judgement) {
    return judgement->doubt == TOO_FEW_RUNS;
}

static bool has_suspect(const struct group *group) {
    return group->goal.needs_verdict && any_judgement(group, is_suspect);
}

static bool has_reached_goal(const struct measurement *measurement, const struct group *group) {
    const struct goal *goal = &group->goal;
    double ratio = group->judgement_count > 0 ? group->judgements[0].ratio.value : 1;
    bool is_precise = group->precision_percent <= goal->precision_percent &&
                      has_run_enough(measurement, group, ratio);
    return !(goal->needs_verdict && any_judgement(group, is_unsettled)) &&
           (is_precise || goal->precision_percent == 0);
}

// The time until which the group is sampled, unless a hard budget ends first.
static double sampled_until(const struct measurement *measurement, const struct group *group,
                            enum gate_state gate) {
    const double stop = -INFINITY, go_on = INFINITY;
    const struct budget *budget = &measurement->budget;
    size_t taken = group_samples(group), least = group->goal.least_samples;
    if (group->count < (has_threshold(group) ? 2U : 1U)) {
        return stop;
    }
    if (taken < least || group->goal.takes_no_more) {
        return taken < least ? go_on : stop;
    }
    if (taken % group_round(group) != 0) {
        return go_on;
    }
    if (taken >= least + MOST_SAMPLES || has_reached_goal(measurement, group)) {
        return stop;
    }
    if (!has_least_samples(group) || any_judgement(group, has_too_few_runs)) {
        return go_on;
    }
    if (has_suspect(group)) {
        size_t wanted = least + (gate == GATE_FAILED ? SUSPECT_SAMPLES / 2 : SUSPECT_SAMPLES);
        return taken < wanted ? go_on : gate == GATE_FAILED ? budget->ends : budget->overtime_ends;
    }
    if (group->goal.needs_verdict && gate == GATE_BLANK && measurement->is_whole_gate) {
        return budget->overtime_ends;
    }
    // Whoever sets a hard budget is willing to spend it on a verdict.
    bool may_give_up =
        has_threshold(group) && (!budget->is_hard || !any_judgement(group, is_undecided));
    bool has_had_ample =
        group->seconds >= AMPLE_SECONDS && group->rows[0]->samples.passes >= AMPLE_PASSES;
    return may_give_up && has_had_ample ? stop : budget->ends;
}

void stop_rule_plan(const struct measurement *measurement, struct group *group) {
    double weight = group->weight * (has_suspect(group) ? SUSPECT_WEIGHT : 1);
    group->weighted_turns = (double)group->turns / weight;
    group->gate = any_judgement(group, fails_gate)       ? GATE_FAILED
                  : any_judgement(group, shows_anything) ? GATE_OPEN
                                                         : GATE_BLANK;
    double latest = measurement->budget.is_hard ? measurement->budget.ends : INFINITY;
    for (enum gate_state gate = GATE_BLANK; gate < GATE_STATE_COUNT; gate++) {
        group->sampled_until[gate] = fmin(sampled_until(measurement, group, gate), latest);
    }
}
