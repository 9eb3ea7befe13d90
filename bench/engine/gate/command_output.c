#include "bench/engine/gate/command_output.h"

#include "bench/contestants/shell.h"

#include <stdio.h>
#include <string.h>

enum { QUOTED_BEFORE = 20, QUOTED = 60 };

bool run_command(struct row_state *side, struct failure *failure) {
    struct task task = row_task(side, NULL);
    struct attempt attempt;
    if (!side->contestant->type->answers(side->contestant, &task, NULL, &attempt, failure)) {
        return false;
    }
    if (row_accept(side, &attempt)) {
        side->answer_hash = attempt.answer_hash;
        side->resident_bytes = attempt.resident_bytes;
        side->pass_ns = attempt.wall_ns;
    }
    return true;
}

static int quoted_length(const char *text) {
    size_t length = strcspn(text, "\n");
    return length < QUOTED ? (int)length : QUOTED;
}

static void describe_difference(struct gate_row *row) {
    const struct buffer *outputs[] = {shell_output(row->sides[SIDE_BASE].contestant),
                                      shell_output(row->sides[SIDE_HEAD].contestant)};
    const char *base = buffer_text(outputs[SIDE_BASE]), *head = buffer_text(outputs[SIDE_HEAD]);
    size_t at = 0, line = 1, start = 0;
    for (;
         at < outputs[SIDE_BASE]->length && at < outputs[SIDE_HEAD]->length && base[at] == head[at];
         at++) {
        line += base[at] == '\n';
        start = base[at] == '\n' ? at + 1 : start;
    }
    start = at - start > QUOTED_BEFORE ? at - QUOTED_BEFORE : start;
    base += start, head += start;
    int lengths[] = {quoted_length(base), quoted_length(head)};
    // The lines may differ only in their ends or in binary bytes, or lie past what was kept.
    if (lengths[0] == lengths[1] && memcmp(base, head, (size_t)lengths[0]) == 0) {
        snprintf(row->difference, sizeof row->difference,
                 "its output differs from the base's after the first %zu bytes", at);
    } else {
        snprintf(row->difference, sizeof row->difference,
                 "line %zu of its output has '%.*s', but the base's has '%.*s'", line,
                 lengths[SIDE_HEAD], head, lengths[SIDE_BASE], base);
    }
}

bool verify_commands(const struct gate_request *request, struct gate_row *row,
                     struct failure *failure) {
    struct row_state *base = &row->sides[SIDE_BASE], *head = &row->sides[SIDE_HEAD];
    if (!run_command(base, failure)) {
        return false;
    }
    gate_row_hold_head(row);
    if (!run_command(head, failure)) {
        return false;
    }
    if (row_is_running(base) && row_is_running(head) && base->answer_hash != head->answer_hash) {
        describe_difference(row);
        if (request->project.same_output) {
            row_retire(head, ROW_WRONG, "%s", row->difference);
        }
    }
    // An old revision may well fail where the new one works, but a command is chosen to be run.
    row->base_must_work = request->project.commands;
    return true;
}
