// Pairs of processes that take turns on the same cases, through the measuring loop.
#include "bench/engine/estimate.h"
#include "bench/engine/gate/command_output.h"
#include "bench/engine/gate/scheduler.h"
#include "bench/engine/verify.h"
#include "bench/os/clock.h"
#include "bench/os/machine.h"

// Short slices keep the two sides close in time. Past a few dozen of them, what differs between
// processes outweighs what differs between slices, and a fresh pair is worth more.
static const struct pace QUICK_PACE = {.slice_seconds = 0.0005, .row_seconds = 0.008};
static const struct pace STANDARD_PACE = {.slice_seconds = 0.001, .row_seconds = 0.02};

static void close_sides(struct gate_row *const *rows, size_t count) {
    for (size_t i = 0; i < count * SIDE_COUNT; i++) {
        struct contestant *contestant = rows[i / SIDE_COUNT]->sides[i % SIDE_COUNT].contestant;
        if (contestant != NULL) {
            contestant_close(contestant);
        }
    }
}

static void set_deadline(const struct scheduler *scheduler, struct gate_row *row) {
    double left = scheduler_deadline(scheduler) - scheduler->now();
    row->sides[SIDE_BASE].deadline = row->sides[SIDE_HEAD].deadline =
        isinf(left) ? 0 : clock_seconds() + left;
}

// A side that the end of the budget has stopped is not to blame, and its row stays open.
static bool was_cut_off(struct gate_row *row) {
    bool was = false;
    for (struct row_state *side = row->sides; side < row->sides + SIDE_COUNT; side++) {
        was |= side->is_cut_off;
        side->status = side->is_cut_off ? ROW_OK : side->status;
        side->is_cut_off = false;
        side->deadline = 0;
    }
    return was;
}

static bool verify_head(struct verifier *verifier, const char *other, struct gate_row *row,
                        struct failure *failure) {
    struct row_state *head = &row->sides[SIDE_HEAD];
    gate_row_hold_head(row);
    bool ok = verify_row(verifier, head, failure);
    if (ok && head->differs) {
        size_t index = (size_t)head->failed_case;
        struct buffer text = {0};
        answers_describe(&verifier->given, index, head->failed_byte, &text);
        buffer_printf(&text, ", but %s gives ", other);
        answers_describe(&verifier->expected->answers, index, head->failed_byte, &text);
        row_retire(head, ROW_WRONG, "case %zu gives %s", index + 1, buffer_text(&text));
        buffer_free(&text);
    }
    return ok;
}

// A row that the base skips is too much for this workload, and the head need not try it.
static bool verify_one(const struct scheduler *scheduler, struct gate_row *row,
                       struct failure *failure) {
    struct row_state *first = &row->sides[gate_row_has(row, SIDE_BASE) ? SIDE_BASE : SIDE_HEAD];
    struct verifier verifier = {.workload = row->workload, .batch = row->batch};
    bool ok = (scheduler->estimator == NULL ||
               skip_if_over_limits(first, row->batch, scheduler->estimator, failure)) &&
              (!row_is_running(first) || verifier_adopt(&verifier, first, failure));
    if (ok && gate_row_has(row, SIDE_BASE) && first->status != ROW_SKIPPED) {
        ok = verify_head(&verifier, "the base", row, failure);
    }
    verifier_free(&verifier);
    // Two sides may agree with each other and not with a user's reference.
    struct row_state *head = &row->sides[SIDE_HEAD];
    if (ok && batch_expected(row->batch) != NULL && first->status != ROW_SKIPPED &&
        gate_row_has(row, SIDE_HEAD) && row_is_running(head)) {
        struct verifier own = {
            .workload = row->workload, .batch = row->batch, .build = head->contestant};
        ok = verify_head(&own, "the reference", row, failure);
        verifier_free(&own);
    }
    return ok;
}

static bool verify_rows(struct scheduler *scheduler, struct gate_row **rows, size_t count,
                        struct failure *failure) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        struct gate_row *row = rows[i];
        if ((row->workload != NULL && row->batch == NULL) || !scheduler_admits(scheduler, row)) {
            continue;
        }
        set_deadline(scheduler, row);
        ok = row->workload == NULL ? verify_commands(scheduler->request, row, failure)
                                   : verify_one(scheduler, row, failure);
        row->is_verified = !was_cut_off(row) && ok;
        if (row->is_verified) {
            gate_row_settle(row);
        }
    }
    close_sides(rows, count);
    if (scheduler->estimator != NULL) {
        contestant_close(scheduler->estimator);
    }
    return ok;
}

static bool time_pair(struct scheduler *scheduler, struct gate_row *row, struct failure *failure) {
    double min_time = scheduler->request->common.selection->min_time_seconds;
    struct pace pace = scheduler->request->quick ? QUICK_PACE : STANDARD_PACE;
    if (scheduler->request->project.prepare != NULL) {
        pace = (struct pace){0}; // single runs, since each may take far longer to prepare
    }
    pace.slice_seconds = isnan(min_time) ? pace.slice_seconds : min_time;
    pace.closes = true;
    pace.deadline = scheduler_deadline(scheduler);
    pace.now = scheduler->now;
    size_t base = scheduler_draw_side(scheduler) == SIDE_BASE ? 0 : 1;
    struct row_state *turns[SIDE_COUNT];
    turns[base] = &row->sides[SIDE_BASE];
    turns[1 - base] = &row->sides[SIDE_HEAD];
    struct sample samples[SIDE_COUNT];
    bool taken = false;
    set_deadline(scheduler, row);
    bool ok = measure_turns(turns, SIDE_COUNT, row->batch, &pace, samples, &taken, failure);
    taken &= !was_cut_off(row);
    for (size_t i = 0; taken && i < SIDE_COUNT; i++) {
        row->wall_ns += samples[i].wall_total_ns;
        row->wait_ns += samples[i].wait_total_ns;
    }
    gate_row_settle(row);
    return ok && (!taken || evidence_add(&row->evidence, samples[base].ns, samples[1 - base].ns,
                                         scheduler_rule(scheduler, row), &row->change, failure));
}

// Virtual CPUs differ in speed from moment to moment, so where one will do, both sides share it.
static bool measure_rows(struct scheduler *scheduler, struct gate_row **rows, size_t count,
                         struct failure *failure) {
    bool ok = true;
    for (int threaded = 0; ok && threaded <= 1; threaded++) {
        if (!threaded) {
            machine_confine();
        }
        for (size_t i = 0; ok && i < count; i++) {
            if (gate_row_uses_threads(rows[i]) == threaded &&
                scheduler_admits(scheduler, rows[i])) {
                ok = time_pair(scheduler, rows[i], failure);
            }
        }
        // Released first: while bench waits for the processes, it can move to an idler CPU.
        machine_release();
        close_sides(rows, count);
    }
    return ok;
}

const struct pairing pairing_in_turns = {verify_rows, measure_rows};
