#include "bench/results/evidence.h"

#include "bench/base/memory.h"
#include "bench/results/comparison.h"
#include "bench/stats/sequential.h"

#include <math.h>
#include <stdlib.h>

// For each end of a 95% interval.
static const double RISK = 0.025;
// No noise makes a row this many times slower in each of so many pairs, and each further pair of
// such a row takes long.
enum { OBVIOUS_RATIO = 10, OBVIOUS_PAIRS = 5 };

static bool append(double **values, size_t *capacity, size_t count, double value,
                   struct failure *failure) {
    double *grown = array_grow(*values, capacity, count + 1, sizeof *grown);
    if (grown == NULL) {
        return fail_out_of_memory(failure);
    }
    grown[count] = value;
    *values = grown;
    return true;
}

static bool estimate_change(const struct evidence *evidence, struct change *change,
                            struct failure *failure) {
    struct estimate ratio;
    struct estimate base;
    if (!sequential_estimate(evidence->log_ratios, evidence->count, RISK, &ratio, failure) ||
        !sequential_estimate(evidence->base_costs, evidence->count, RISK, &base, failure)) {
        return false;
    }
    change->ratio = exp(ratio.value);
    change->low = exp(ratio.low);
    change->high = exp(ratio.high);
    // The head's own median would carry the drift that pairing removes.
    change->base = base.value;
    change->head = base.value * change->ratio;
    change->pairs = (int64_t)evidence->count;
    return true;
}

static const char *why_undecided(const struct change *change, double threshold_percent) {
    if (isnan(change->low)) {
        return "too few pairs for an interval";
    }
    return change->high <= 1 + threshold_percent / 100 ? "not slower, but perhaps faster" : "";
}

// Withdraws a verdict of slower that fresh pairs have not yet confirmed.
static bool confirm(struct evidence *evidence, struct verdict_rule rule, struct change *change,
                    struct failure *failure) {
    if (evidence->suspected_at == 0) {
        evidence->suspected_at = evidence->count;
    }
    // The two tests are independent, so over all rows the risk of a false alarm is still RISK.
    double risk = fmin(RISK, 1 / (double)rule.rows);
    struct estimate fresh;
    if (!sequential_estimate(evidence->log_ratios + evidence->suspected_at,
                             evidence->count - evidence->suspected_at, risk, &fresh, failure)) {
        return false;
    }
    if (verdict_from_interval(exp(fresh.low), exp(fresh.high), rule.threshold_percent) !=
        VERDICT_SLOWER) {
        change->verdict = VERDICT_INCONCLUSIVE;
        change->row.detail = "looks slower, but fresh pairs have not confirmed it";
    }
    return true;
}

// If so, the interval runs from the lowest ratio to the highest.
static bool is_obviously_slower(const struct evidence *evidence, struct verdict_rule rule,
                                struct change *change) {
    double low = INFINITY, high = 0;
    for (size_t i = 0; i < evidence->count; i++) {
        low = fmin(low, exp(evidence->log_ratios[i]));
        high = fmax(high, exp(evidence->log_ratios[i]));
    }
    if (evidence->count < OBVIOUS_PAIRS ||
        low < (double)OBVIOUS_RATIO * (1 + rule.threshold_percent / 100)) {
        return false;
    }
    change->low = low;
    change->high = high;
    return true;
}

bool evidence_add(struct evidence *evidence, double base, double head, struct verdict_rule rule,
                  struct change *change, struct failure *failure) {
    size_t count = evidence->count;
    if (!append(&evidence->log_ratios, &evidence->ratio_capacity, count, log(head / base),
                failure) ||
        !append(&evidence->base_costs, &evidence->cost_capacity, count, base, failure)) {
        return false;
    }
    evidence->count++;
    if (!estimate_change(evidence, change, failure)) {
        return false;
    }
    if (evidence->count < rule.least_pairs) {
        change->verdict = VERDICT_INCONCLUSIVE;
        change->row.detail = "fewer pairs than --repetitions asks for";
        return true;
    }
    bool is_obvious = is_obviously_slower(evidence, rule, change);
    change->verdict = verdict_from_interval(change->low, change->high, rule.threshold_percent);
    change->row.detail = change->verdict == VERDICT_INCONCLUSIVE
                             ? why_undecided(change, rule.threshold_percent)
                             : "";
    return change->verdict != VERDICT_SLOWER || is_obvious ||
           confirm(evidence, rule, change, failure);
}

void evidence_settle(double base, double head, struct verdict_rule rule, struct change *change) {
    change->base = base;
    change->head = head;
    change->low = change->high = change->ratio = head / base;
    change->pairs = 1;
    change->row.detail = "";
    change->verdict = verdict_from_interval(change->low, change->high, rule.threshold_percent);
}

size_t evidence_least_pairs(struct verdict_rule rule) {
    size_t for_interval = sequential_values_needed(RISK);
    return for_interval > rule.least_pairs ? for_interval : rule.least_pairs;
}

void evidence_free(struct evidence *evidence) {
    free(evidence->log_ratios);
    free(evidence->base_costs);
    *evidence = (struct evidence){0};
}
