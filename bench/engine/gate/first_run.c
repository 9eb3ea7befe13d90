// A gate's row before it is measured: each side runs once, and their answers are compared.
#include "bench/contestants/kinds.h"
#include "bench/engine/gate/internal.h"
#include "bench/engine/verify.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

enum { QUOTED_BEFORE = 20, QUOTED = 60 };

// Where the base kept within a limit the head must too, but noise alone must not fail it: the head
// may take twice as long as the base did.
static void set_head_limits(struct gate_row *row) {
    struct row_state *head = &row->sides[SIDE_HEAD];
    head->may_time_out = head->may_run_out = false;
    head->limits.seconds = fmax(head->limits.seconds, 2 * row->sides[SIDE_BASE].pass_ns / 1e9);
}

static bool verify_head(struct verifier *verifier, const char *other, struct gate_row *row,
                        struct failure *failure) {
    struct row_state *head = &row->sides[SIDE_HEAD];
    set_head_limits(row);
    bool ok = verify_row(verifier, head, failure);
    if (ok && head->differs) {
        size_t index = (size_t)head->failed_case;
        AUTO(buffer) text = {0};
        buffer_puts(&text, answers_describe(&verifier->given, index, head->failed_byte).text);
        buffer_printf(&text, ", but %s gives ", other);
        buffer_puts(&text,
                    answers_describe(&verifier->expected->answers, index, head->failed_byte).text);
        row_set_status(head, ROW_WRONG, "case %zu gives %s", index + 1, buffer_text(&text));
    }
    return ok;
}

// A row that the base skips is too much for this workload, and the head need not try it.
static bool run_on_batch(struct contestant *estimator, struct gate_row *row,
                         struct failure *failure) {
    struct row_state *first = &row->sides[gate_row_has(row, SIDE_BASE) ? SIDE_BASE : SIDE_HEAD];
    struct verifier verifier = {.workload = row->workload, .batch = row->batch};
    bool ok = (estimator == NULL || skip_if_over_limits(first, row->batch, estimator, failure)) &&
              (!row_is_running(first) || verifier_adopt(&verifier, first, failure));
    if (ok && gate_row_has(row, SIDE_BASE) && first->status != ROW_SKIPPED) {
        ok = verify_head(&verifier, "the base", row, failure);
    }
    verifier_free(&verifier);
    // Two sides may agree with each other and not with a user's reference.
    struct row_state *head = &row->sides[SIDE_HEAD];
    if (ok && batch_expected(row->batch) != NULL && first->status != ROW_SKIPPED &&
        row_is_running(head)) {
        struct verifier own = {
            .workload = row->workload, .batch = row->batch, .build = head->contestant};
        ok = verify_head(&own, "the reference", row, failure);
        verifier_free(&own);
    }
    return ok;
}

static void describe_difference(struct gate_row *row) {
    const struct buffer *outputs[] = {row->sides[SIDE_BASE].output, row->sides[SIDE_HEAD].output};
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
    int lengths[] = {(int)MIN(QUOTED, strcspn(base, "\n")), (int)MIN(QUOTED, strcspn(head, "\n"))};
    bool is_binary = strlen(buffer_text(outputs[SIDE_HEAD])) < outputs[SIDE_HEAD]->length;
    // The lines may differ only in their ends, or lie past what was kept.
    if (is_binary || (lengths[0] == lengths[1] && memcmp(base, head, (size_t)lengths[0]) == 0)) {
        snprintf(row->difference, sizeof row->difference,
                 "its output differs from the base's after the first %zu bytes", at);
    } else {
        snprintf(row->difference, sizeof row->difference,
                 "line %zu of its output has '%.*s', but the base's has '%.*s'", line,
                 lengths[SIDE_HEAD], head, lengths[SIDE_BASE], base);
    }
}

// A program may print where it runs, and each side's copy has a path of its own.
static bool outputs_agree(const struct sides *sides, const struct gate_row *row) {
    const struct buffer *base = row->sides[SIDE_BASE].output, *head = row->sides[SIDE_HEAD].output;
    if (row->sides[SIDE_BASE].answer_hash == row->sides[SIDE_HEAD].answer_hash) {
        return true;
    }
    if (sides == NULL || !sides->is_built || base->length != head->length ||
        base->length >= SHELL_OUTPUT_KEPT) {
        return false;
    }
    const char *folders[] = {sides->builds[SIDE_BASE].folder, sides->builds[SIDE_HEAD].folder};
    size_t at = 0, length = strlen(folders[SIDE_BASE]);
    for (size_t step = 1; step > 0 && at < base->length; at += step) {
        bool is_folder = strncmp(base->data + at, folders[SIDE_BASE], length) == 0 &&
                         strncmp(head->data + at, folders[SIDE_HEAD], length) == 0;
        step = is_folder ? length : base->data[at] == head->data[at];
    }
    return at == base->length;
}

// Whether one run changes a file that the other consults, such as the stamp of a cache.
static bool disturbs(const struct trace *one, const struct trace *other) {
    for (struct traced_file file = {0}; trace_next_file(one, &file);) {
        struct stat facts;
        if (file.uses & USE_CHANGED &&
            (trace_uses(other, file.path) & (USE_CONSULTED | USE_CHANGED)) ==
                (USE_CONSULTED | USE_CHANGED) &&
            (stat(file.path, &facts) != 0 || S_ISREG(facts.st_mode))) {
            return true;
        }
    }
    return false;
}

static void compare_runs(const struct gate_request *request, const struct sides *sides,
                         const struct trace traces[SIDE_COUNT], struct gate_row *row) {
    struct row_state *base = &row->sides[SIDE_BASE], *head = &row->sides[SIDE_HEAD];
    const struct trace_facts *facts = &traces[SIDE_HEAD].facts;
    // Otherwise each would pay, in every run, for what the other has left.
    base->warms_up = head->warms_up = disturbs(&traces[SIDE_BASE], &traces[SIDE_HEAD]);
    if (request->project.any_output) {
        return;
    }
    if (facts->failed_pipes > traces[SIDE_BASE].facts.failed_pipes) {
        row_set_status(head, ROW_CRASHED,
                       "%s exited with an error inside a pipeline, which --any-output excuses",
                       facts->failed_program);
    } else if ((request->project.figure == NULL || request->project.same_output) &&
               !outputs_agree(sides, row)) {
        describe_difference(row);
        if (request->project.same_output) {
            row_set_status(head, ROW_WRONG, "%s", row->difference);
        }
    }
}

static bool run_on_own_input(const struct gate_request *request, struct sides *sides,
                             struct gate_row *row, struct failure *failure) {
    struct row_state *base = &row->sides[SIDE_BASE], *head = &row->sides[SIDE_HEAD];
    struct trace traces[SIDE_COUNT] = {{0}, {0}};
    bool ok = !gate_row_has(row, SIDE_BASE) || row_run_once(base, &traces[SIDE_BASE], failure);
    set_head_limits(row);
    ok = ok && row_run_once(head, &traces[SIDE_HEAD], failure);
    bool have_worked = gate_row_has(row, SIDE_BASE) && row_is_running(base) && row_is_running(head);
    bool are_same = false;
    if (ok && sides != NULL) {
        note_traces(sides, traces);
        ok = !sides->is_built || own_code_check(sides, traces, have_worked, &are_same, failure);
    }
    if (are_same) {
        row->change.verdict = VERDICT_SAME;
        row->change.ratio = row->change.low = row->change.high = 1;
        row->change.row.detail = "both sides run the same bytes, so it was not measured";
    } else if (ok && have_worked) {
        compare_runs(request, sides, traces, row);
    }
    // An old revision may well fail where the new one works, but a command is chosen to be run.
    row->base_must_work = request->project.commands;
    trace_free(&traces[SIDE_BASE]);
    trace_free(&traces[SIDE_HEAD]);
    return ok;
}

bool gate_row_first_run(const struct gate_request *request, struct sides *sides,
                        struct contestant *estimator, struct gate_row *row,
                        struct failure *failure) {
    return row->workload != NULL ? run_on_batch(estimator, row, failure)
                                 : run_on_own_input(request, sides, row, failure);
}
