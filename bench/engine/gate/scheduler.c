#include "bench/engine/gate/scheduler.h"

#include <stdio.h>
#include <stdlib.h>

// These leave room, within 15 s and 90 s, for making the inputs and finishing the last pair.
static const double QUICK_BUDGET_SECONDS = 12, STANDARD_BUDGET_SECONDS = 75;
// A large Google Benchmark suite gets this much for each row, if that is more.
static const double BENCHMARK_SECONDS = 0.8;

// Without --budget, these bound a row that cannot be decided, beyond what --repetitions asks for.
enum {
    MOST_PAIRS = 100,
    MOST_SUSPECT_PAIRS = 400,
    // Once the budget has been spent this many times over, a suspect gets only the second number.
    OVERRUN = 4,
    MOST_LATE_PAIRS = 50,
};
// While there is a suspect, the other rows take part in only one round of this many.
enum { ROUNDS_PER_TURN = 3 };

struct scheduler scheduler_create(const struct gate_request *request, const struct gate_row *rows,
                                  size_t count, double (*now)(void), double started) {
    const struct selection *selection = request->common.selection;
    uint64_t seed = request->common.workload->seed;
    size_t open = 0;
    for (size_t i = 0; i < count; i++) {
        open += gate_row_is_open(&rows[i]);
    }
    double seconds = request->quick ? QUICK_BUDGET_SECONDS
                     : request->gbench
                         ? fmax(STANDARD_BUDGET_SECONDS, BENCHMARK_SECONDS * (double)open)
                         : STANDARD_BUDGET_SECONDS;
    bool is_explicit = !isnan(selection->budget_seconds) && selection->metric == METRIC_TIME;
    return (struct scheduler){
        .request = request,
        .pairing = request->gbench ? &pairing_of_gbench : &pairing_in_turns,
        .rule = {request->threshold_percent, open > 0 ? open : 1, selection->repetitions},
        .now = now,
        .started = started,
        .seconds = is_explicit ? selection->budget_seconds : seconds,
        .deadline = is_explicit ? started + selection->budget_seconds : INFINITY,
        .rows_in_all = count,
        .random = {(unsigned short)seed, (unsigned short)(seed >> 16),
                   (unsigned short)(seed >> 32)}};
}

double scheduler_deadline(const struct scheduler *scheduler) {
    return isinf(scheduler->deadline) ? INFINITY : scheduler->share_ends;
}

bool scheduler_is_late(const struct scheduler *scheduler) {
    return scheduler->now() >= scheduler_deadline(scheduler);
}

enum side scheduler_draw_side(struct scheduler *scheduler) {
    return nrand48(scheduler->random) < (1L << 30) ? SIDE_BASE : SIDE_HEAD;
}

struct verdict_rule scheduler_rule(const struct scheduler *scheduler, const struct gate_row *row) {
    struct verdict_rule rule = scheduler->rule;
    if (row->change.has_threshold) {
        rule.threshold_percent = row->change.threshold_percent;
    }
    return rule;
}

bool scheduler_suspects(const struct scheduler *scheduler, const struct gate_row *row) {
    return !row->change.allowed &&
           row->change.ratio > 1 + scheduler_rule(scheduler, row).threshold_percent / 100;
}

static bool needs_verdict(const struct scheduler *scheduler, const struct gate_row *row) {
    bool has_interval = row->evidence.count >= evidence_least_pairs(scheduler->rule);
    return gate_row_is_open(row) && !(scheduler->request->needs_no_verdict && has_interval);
}

static bool is_finished(const struct scheduler *scheduler, const struct gate_row *row) {
    double precision = scheduler->request->precision_percent / 100;
    bool is_too_wide = precision > 0 && row->change.row.status == ROW_OK &&
                       sqrt(row->change.high / row->change.low) > 1 + precision;
    return !needs_verdict(scheduler, row) && !is_too_wide;
}

static bool wants_pair(const struct scheduler *scheduler, const struct gate_row *row) {
    double now = scheduler->now();
    if (is_finished(scheduler, row) || !row->is_verified || now >= scheduler_deadline(scheduler)) {
        return false;
    }
    size_t pairs = row->evidence.count, asked = scheduler->rule.least_pairs;
    if (!isinf(scheduler->deadline) || pairs < evidence_least_pairs(scheduler->rule)) {
        return true;
    }
    if (needs_verdict(scheduler, row) && scheduler_suspects(scheduler, row)) {
        bool is_late = now > scheduler->started + (double)OVERRUN * scheduler->seconds;
        return pairs < asked + (is_late ? MOST_LATE_PAIRS : MOST_SUSPECT_PAIRS);
    }
    return now < scheduler->share_ends && pairs < asked + MOST_PAIRS;
}

bool scheduler_admits(const struct scheduler *scheduler, const struct gate_row *row) {
    double by_pairs =
        (double)scheduler->round / (2.0 * (double)evidence_least_pairs(scheduler->rule));
    double by_rows =
        ((double)scheduler->rows_done + fmin(by_pairs, 1) * (double)scheduler->rows_now) /
        (double)scheduler->rows_in_all;
    char activity[128];
    snprintf(activity, sizeof activity, "%s %s", row->is_verified ? "measuring" : "verifying",
             row->change.row.variant);
    observer_progress(scheduler->request->common.observer, by_rows, activity);
    return row->is_verified ? wants_pair(scheduler, row) : !scheduler_is_late(scheduler);
}

// Returns how many rows are due in this round.
static size_t choose_rows(const struct scheduler *scheduler, struct gate_row *rows, size_t count,
                          struct gate_row **due) {
    bool favours_suspects = scheduler->round >= evidence_least_pairs(scheduler->rule) &&
                            scheduler->round % ROUNDS_PER_TURN != 0;
    size_t chosen = 0;
    for (int only_suspects = favours_suspects; only_suspects >= 0 && chosen == 0; only_suspects--) {
        for (size_t i = 0; i < count; i++) {
            // Rotated, so that the end of the budget does not always cut off the same rows.
            struct gate_row *row = &rows[(scheduler->round + i) % count];
            if (wants_pair(scheduler, row) &&
                (!only_suspects || scheduler_suspects(scheduler, row))) {
                due[chosen++] = row;
            }
        }
    }
    return chosen;
}

bool scheduler_run(struct scheduler *scheduler, struct gate_row *rows, size_t count,
                   struct failure *failure) {
    struct gate_row **due = calloc(count + 1, sizeof(struct gate_row *));
    if (due == NULL) {
        return fail_out_of_memory(failure);
    }
    double now = scheduler->now(), left = scheduler->started + scheduler->seconds - now;
    scheduler->share_ends =
        now + left * (double)count / (double)(scheduler->rows_in_all - scheduler->rows_done);
    scheduler->rows_now = count;
    scheduler->round = 0;
    size_t chosen = 0;
    for (size_t i = 0; i < count; i++) {
        if (rows[i].change.row.status == ROW_OK && gate_row_has(&rows[i], SIDE_HEAD)) {
            due[chosen++] = &rows[i];
        }
    }
    bool ok = scheduler->pairing->verify(scheduler, due, chosen, failure);
    for (; ok && (chosen = choose_rows(scheduler, rows, count, due)) > 0; scheduler->round++) {
        bool is_time = scheduler->request->common.selection->metric == METRIC_TIME;
        ok = (is_time ? scheduler->pairing->measure : measure_other_metric)(scheduler, due, chosen,
                                                                            failure);
    }
    scheduler->rows_done += count;
    free(due);
    return ok;
}
