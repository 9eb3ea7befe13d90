#include "bench/engine/gate/internal.h"

#include <stdio.h>
#include <string.h>

bool gate_row_has(const struct gate_row *row, enum side side) {
    return row->sides[side].contestant != NULL;
}

struct gate_row gate_row_create(const struct workload *workload,
                                const struct row_state sides[SIDE_COUNT]) {
    struct gate_row row = {.change = change_blank(),
                           .sides = {sides[SIDE_BASE], sides[SIDE_HEAD]},
                           .workload = workload};
    row.change.verdict = !gate_row_has(&row, SIDE_BASE)   ? VERDICT_NEW
                         : !gate_row_has(&row, SIDE_HEAD) ? VERDICT_MISSING
                                                          : VERDICT_INCONCLUSIVE;
    if (row.change.verdict != VERDICT_MISSING) {
        row.change.pairs = 0;
        row.change.row.detail = "the gate ended before it was measured";
    }
    gate_row_describe(&row, "");
    return row;
}

void gate_row_describe(struct gate_row *row, const char *input_hash) {
    const struct row_state *named =
        &row->sides[gate_row_has(row, SIDE_HEAD) ? SIDE_HEAD : SIDE_BASE];
    struct row columns = row_blank();
    if (row->workload != NULL) {
        columns = workload_row(row->workload, row->batch);
        columns.threads = named->entry.threads;
    }
    columns.variant = named->name;
    columns.isa = named->entry.isa;
    columns.input_hash = input_hash;
    columns.status = row->change.row.status;
    columns.detail = row->change.row.detail;
    row->change.row = columns;
}

bool gate_row_is_open(const struct gate_row *row) {
    return row->change.verdict == VERDICT_INCONCLUSIVE && row->change.row.status == ROW_OK;
}

bool gate_row_uses_threads(const struct gate_row *row) {
    return row->sides[SIDE_BASE].uses_threads || row->sides[SIDE_HEAD].uses_threads;
}

static bool has_failed(const struct row_state *side) {
    return side->contestant != NULL && !row_is_running(side) && side->status != ROW_SKIPPED;
}

bool gate_row_base_failed(const struct gate_row *row) {
    return has_failed(&row->sides[SIDE_BASE]) && row->change.row.status == ROW_SKIPPED &&
           row_is_running(&row->sides[SIDE_HEAD]) && !row->change.is_lost;
}

// What follows a semicolon is the program's standard error, which may hold a time or a path.
static bool fail_alike(const struct row_state *base, const struct row_state *head) {
    size_t length = strcspn(base->detail, ";");
    return base->status == head->status && length == strcspn(head->detail, ";") &&
           strncmp(base->detail, head->detail, length) == 0;
}

// Its figures stay, since the difference may be meant.
static void fail_if_outputs_differ(struct gate_row *row) {
    if (row->difference[0] != '\0' && row->change.pairs > 0 &&
        !row->sides[SIDE_BASE].output_varies && !row->sides[SIDE_HEAD].output_varies) {
        snprintf(row->detail, sizeof row->detail, "head: %s; if that is meant, add --any-output",
                 row->difference);
        row->change.row.status = ROW_WRONG;
        row->change.row.detail = row->detail;
    }
}

static void count_timeout_as_slow(struct gate_row *row) {
    struct change *change = &row->change;
    change->base = row->sides[SIDE_BASE].pass_ns;
    change->head = row->sides[SIDE_HEAD].limits.seconds * 1e9;
    change->ratio = change->low = change->head / change->base;
    change->high = NAN;
    change->verdict = VERDICT_SLOWER;
    change->pairs = UNKNOWN_COUNT;
    change->row.detail = "the head passed the time limit, so it is slower by this much at least";
}

// A side that the end of the budget has stopped is not to blame, and leaves the row as it was.
void gate_row_settle(const struct gate_request *request, struct gate_row *row) {
    enum metric metric = request->common.selection->metric;
    const struct row_state *base = &row->sides[SIDE_BASE], *head = &row->sides[SIDE_HEAD];
    struct change *change = &row->change;
    if ((base->is_cut_off || head->is_cut_off) && !has_failed(base) && !has_failed(head)) {
        return;
    }
    if (row_is_running(base) && row_is_running(head)) {
        change->row.detail = change->verdict == VERDICT_NEW ? "" : change->row.detail;
        change->pairs = change->verdict == VERDICT_NEW ? UNKNOWN_COUNT : change->pairs;
        fail_if_outputs_differ(row);
        return;
    }
    if (request->timeout_is_slow && metric == METRIC_TIME && head->status == ROW_TIMEOUT &&
        row_is_running(base) && base->pass_ns > 0) {
        count_timeout_as_slow(row);
        return;
    }
    change->fails_alike = has_failed(base) && fail_alike(base, head);
    if (change->fails_alike) {
        snprintf(row->detail, sizeof row->detail, "base: %s" FAILS_ALIKE, base->detail);
    } else if (has_failed(head) || row_is_running(base)) {
        snprintf(row->detail, sizeof row->detail, "head: %s", head->detail);
    } else {
        snprintf(row->detail, sizeof row->detail, "base: %s", base->detail);
    }
    change->row.status = has_failed(head)                          ? head->status
                         : row->base_must_work && has_failed(base) ? base->status
                                                                   : ROW_SKIPPED;
    change->row.detail = row->detail;
    // A base that runs but cannot be counted has given no result that could be lost.
    bool base_worked = base->pass_ns > 0 && (metric == METRIC_TIME || base->status != ROW_SKIPPED);
    change->is_lost = base_worked && change->row.status == ROW_SKIPPED;
    change->base = change->is_lost && metric == METRIC_TIME ? base->pass_ns : NAN;
    change->head = change->ratio = change->low = change->high = NAN;
    change->verdict = change->verdict == VERDICT_NEW ? VERDICT_NEW : VERDICT_INCONCLUSIVE;
    change->pairs = UNKNOWN_COUNT;
}
