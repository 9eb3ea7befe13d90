#include "bench/results/evidence.h"

#include "bench/base/array.h"
#include "bench/results/verdict.h"
#include "bench/stats/sequential.h"

#include <math.h>
#include <stdlib.h>

// For each end of a 95% interval.
static const double RISK = 0.025;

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

static bool estimate_change(const struct evidence *evidence, struct verdict_rule rule,
                            struct change *change, struct failure *failure) {
    double risk = RISK / (double)rule.rows;
    struct estimate ratio;
    struct estimate base;
    if (!sequential_estimate(evidence->log_ratios, evidence->count, risk, &ratio, failure) ||
        !sequential_estimate(evidence->base_costs, evidence->count, risk, &base, failure)) {
        return false;
    }
    change->ratio = exp(ratio.median);
    change->low = exp(ratio.low);
    change->high = exp(ratio.high);
    // The head's own median would carry the drift that pairing removes.
    change->base = base.median;
    change->head = base.median * change->ratio;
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
    struct estimate fresh;
    if (!sequential_estimate(evidence->log_ratios + evidence->suspected_at,
                             evidence->count - evidence->suspected_at, RISK, &fresh, failure)) {
        return false;
    }
    if (verdict_from_interval(exp(fresh.low), exp(fresh.high), rule.threshold_percent) !=
        VERDICT_SLOWER) {
        change->verdict = VERDICT_INCONCLUSIVE;
        change->row.detail = "looks slower, but fresh pairs have not confirmed it";
    }
    return true;
}

bool evidence_add(struct evidence *evidence, struct pair_summary pair, struct verdict_rule rule,
                  struct change *change, struct failure *failure) {
    size_t count = evidence->count;
    if (!append(&evidence->log_ratios, &evidence->ratio_capacity, count, pair.log_ratio, failure) ||
        !append(&evidence->base_costs, &evidence->cost_capacity, count, pair.base_cost, failure)) {
        return false;
    }
    evidence->count++;
    if (!estimate_change(evidence, rule, change, failure)) {
        return false;
    }
    if (evidence->count < rule.least_pairs) {
        change->verdict = VERDICT_INCONCLUSIVE;
        change->row.detail = "fewer pairs than --repetitions asks for";
        return true;
    }
    change->verdict = verdict_from_interval(change->low, change->high, rule.threshold_percent);
    change->row.detail = change->verdict == VERDICT_INCONCLUSIVE
                             ? why_undecided(change, rule.threshold_percent)
                             : "";
    return change->verdict != VERDICT_SLOWER || confirm(evidence, rule, change, failure);
}

size_t evidence_pairs_needed(struct verdict_rule rule) {
    size_t to_suspect = sequential_values_needed(RISK / (double)rule.rows);
    return (to_suspect > rule.least_pairs ? to_suspect : rule.least_pairs) +
           sequential_values_needed(RISK);
}

void evidence_free(struct evidence *evidence) {
    free(evidence->log_ratios);
    free(evidence->base_costs);
    *evidence = (struct evidence){0};
}
