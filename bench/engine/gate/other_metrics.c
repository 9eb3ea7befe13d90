// Pairs of instruction counts and of memory figures, on which the machine's load has no bearing.
#include "bench/engine/gate/command_output.h"
#include "bench/engine/gate/scheduler.h"
#include "bench/engine/verify.h"

// Two counts of one side that are this close show that it does not vary.
static const double REPEATABLE_SHARE = 0.001;
// Resident memory moves by this much with where code and data happen to be mapped.
static const double PLUGIN_SLACK_BYTES = 32 << 10, COMMAND_SLACK_BYTES = 256 << 10;

// Leaves `costs` alone if the row ends.
static bool count_sides(struct gate_row *row, double costs[SIDE_COUNT], struct failure *failure) {
    bool ok = true;
    for (enum side side = SIDE_BASE; ok && side < SIDE_COUNT; side++) {
        struct counts counts = {0};
        ok = measure_counts(&row->sides[side], row->batch, false, &counts, failure);
        costs[side] = (double)counts.instructions + counts.fraction;
    }
    gate_row_settle(row);
    return ok;
}

static bool are_close(double first, double second, double share) {
    return fabs(first - second) <= share * first;
}

// A kernel's count does not vary, so one pair settles its row. Another program's may, with its
// threads, its hash seeds or its number of iterations: a change is believed if it repeats, and is
// otherwise judged on many pairs, as a time is.
static bool count_pair(const struct scheduler *scheduler, struct gate_row *row,
                       struct failure *failure) {
    struct verdict_rule rule = scheduler_rule(scheduler, row);
    double costs[SIDE_COUNT] = {0}, again[SIDE_COUNT] = {0};
    bool ok = count_sides(row, costs, failure), is_first = row->evidence.count == 0;
    bool is_exact =
        is_first && (row->workload != NULL ||
                     are_close(costs[SIDE_BASE], costs[SIDE_HEAD], rule.threshold_percent / 200));
    if (ok && row->change.row.status == ROW_OK && is_first && !is_exact) {
        ok = count_sides(row, again, failure);
        is_exact = are_close(costs[SIDE_BASE], again[SIDE_BASE], REPEATABLE_SHARE) &&
                   are_close(costs[SIDE_HEAD], again[SIDE_HEAD], REPEATABLE_SHARE);
    }
    if (!ok || row->change.row.status != ROW_OK) {
        return ok;
    }
    if (is_exact) {
        evidence_settle(costs[SIDE_BASE], costs[SIDE_HEAD], rule, &row->change);
        return true;
    }
    return evidence_add(&row->evidence, costs[SIDE_BASE], costs[SIDE_HEAD], rule, &row->change,
                        failure);
}

// A built-in variant's allocations are counted exactly, in the pass that verified it.
static void settle_allocations(const struct scheduler *scheduler, struct gate_row *row) {
    double base = (double)row->sides[SIDE_BASE].memory_bytes;
    double head = (double)row->sides[SIDE_HEAD].memory_bytes;
    evidence_settle(fmax(base, 1), fmax(head, 1), scheduler_rule(scheduler, row), &row->change);
    row->change.base = base;
    row->change.head = head;
}

static bool measure_resident(struct gate_row *row, struct row_state *side,
                             struct failure *failure) {
    struct verifier verifier = {
        .workload = row->workload, .batch = row->batch, .measures_touched = true};
    bool ok = row->workload == NULL ? run_command(side, failure)
                                    : verifier_adopt(&verifier, side, failure);
    verifier_free(&verifier);
    if (ok && row_is_running(side) && side->resident_bytes < 0) {
        row_retire(side, ROW_SKIPPED, "this system does not tell its resident memory");
    }
    return ok;
}

static bool memory_pair(const struct scheduler *scheduler, struct gate_row *row,
                        struct failure *failure) {
    struct row_state *sides = row->sides;
    if (sides[SIDE_BASE].contestant->spec.kind == CONTESTANT_BUILD) {
        settle_allocations(scheduler, row);
        return true;
    }
    bool ok = measure_resident(row, &sides[SIDE_BASE], failure) &&
              measure_resident(row, &sides[SIDE_HEAD], failure);
    gate_row_settle(row);
    double slack = row->workload == NULL ? COMMAND_SLACK_BYTES : PLUGIN_SLACK_BYTES;
    double base = fmax((double)sides[SIDE_BASE].resident_bytes, slack);
    double head = fmax((double)sides[SIDE_HEAD].resident_bytes, slack);
    return ok && (row->change.row.status != ROW_OK ||
                  evidence_add(&row->evidence, base, fabs(head - base) <= slack ? base : head,
                               scheduler_rule(scheduler, row), &row->change, failure));
}

bool measure_other_metric(struct scheduler *scheduler, struct gate_row **rows, size_t count,
                          struct failure *failure) {
    bool counts = scheduler->request->common.selection->metric == METRIC_INSTRUCTIONS, ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = !scheduler_admits(scheduler, rows[i]) ||
             (counts ? count_pair : memory_pair)(scheduler, rows[i], failure);
    }
    return ok;
}
