#include "bench/engine/gate/gate_row.h"

#include <stdio.h>
#include <string.h>

bool gate_row_has(const struct gate_row *row, enum side side) {
    return row->sides[side].contestant != NULL;
}

struct gate_row gate_row_create(const struct workload *workload,
                                const struct row_state sides[SIDE_COUNT]) {
    struct gate_row row = {.change = {.row = row_blank(),
                                      .base = NAN,
                                      .head = NAN,
                                      .ratio = NAN,
                                      .low = NAN,
                                      .high = NAN,
                                      .pairs = UNKNOWN_COUNT},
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

void gate_row_hold_head(struct gate_row *row) {
    const struct row_state *base = &row->sides[SIDE_BASE];
    struct row_state *head = &row->sides[SIDE_HEAD];
    head->may_time_out = head->may_run_out = false;
    // Where the base only just made it, noise alone must not fail the head.
    head->limits.seconds = fmax(head->limits.seconds, 2 * base->pass_ns / 1e9);
}

static bool has_failed(const struct row_state *side) {
    return side->contestant != NULL && !row_is_running(side) && side->status != ROW_SKIPPED;
}

bool gate_row_base_failed(const struct gate_row *row) {
    return has_failed(&row->sides[SIDE_BASE]) && row->change.row.status == ROW_SKIPPED &&
           row_is_running(&row->sides[SIDE_HEAD]);
}

// What follows a semicolon is the program's standard error, which may hold a time or a path.
static bool fail_alike(const struct row_state *base, const struct row_state *head) {
    size_t length = strcspn(base->detail, ";");
    return base->status == head->status && length == strcspn(head->detail, ";") &&
           strncmp(base->detail, head->detail, length) == 0;
}

void gate_row_settle(struct gate_row *row) {
    const struct row_state *base = &row->sides[SIDE_BASE], *head = &row->sides[SIDE_HEAD];
    struct change *change = &row->change;
    if (row_is_running(base) && row_is_running(head)) {
        change->row.detail = change->verdict == VERDICT_NEW ? "" : change->row.detail;
        change->pairs = change->verdict == VERDICT_NEW ? UNKNOWN_COUNT : change->pairs;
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
    change->base = change->head = change->ratio = change->low = change->high = NAN;
    change->pairs = UNKNOWN_COUNT;
}
