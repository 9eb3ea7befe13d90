#include "bench/engine/run/run.h"

#include "bench/base/build_info.h"
#include "bench/engine/run/field.h"
#include "bench/os/machine.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// A process is started for each case, so unless --batch says otherwise there are only this many.
enum { COMMAND_CASES = 4 };

struct run {
    const struct workload_request *request;
    const struct observer *observer;
    const char *command_line;
    struct lineup lineup;
    struct cpu_name cpu;
    char timestamp[32];
    json_t *raced; // a set of the inputs so far
};

struct run *run_begin(const struct workload_request *request, const struct selection *selection,
                      const char *command_line, const struct observer *observer,
                      struct failure *failure) {
    struct run *run = malloc(sizeof *run);
    if (run == NULL) {
        fail_out_of_memory(failure);
        return NULL;
    }
    *run = (struct run){.request = request,
                        .observer = observer,
                        .command_line = command_line,
                        .cpu = machine_cpu_name(),
                        .raced = json_object()};
    struct tm now;
    if (gmtime_r(&(time_t){time(NULL)}, &now) != NULL) {
        strftime(run->timestamp, sizeof run->timestamp, "%Y-%m-%dT%H:%M:%SZ", &now);
    }
    if (!lineup_prepare(&run->lineup, selection, request->problem, observer, failure)) {
        run_end(run);
        return NULL;
    }
    return run;
}

void run_end(struct run *run) {
    if (run != NULL) {
        lineup_free(&run->lineup);
        json_decref(run->raced);
        free(run);
    }
}

static void note(const struct run *run, const struct contest *contest, const char *remark) {
    struct buffer text = {0};
    workload_write_options(contest->workload, contest->reading, &text);
    buffer_printf(&text, ": %s", remark);
    observer_note(run->observer, buffer_text(&text));
    buffer_free(&text);
}

// Different options can give the same bytes, and a report has one row for each key.
static bool is_first_of_its_input(struct run *run, const struct row *row, bool *is_first,
                                  struct failure *failure) {
    char key[128];
    snprintf(key, sizeof key, "%s %s %d", row->problem, row->input_hash, (int)row->kind);
    *is_first = json_object_get(run->raced, key) == NULL;
    return json_object_set(run->raced, key, json_null()) == 0 || fail_out_of_memory(failure);
}

static bool hold(struct run *run, struct contest contest, enum row_kind kind, const char *objection,
                 struct report *report, struct failure *failure) {
    struct hash_text input_hash = hash_as_text(batch_digest(contest.batch));
    struct row common = workload_row(contest.workload, contest.batch);
    common.kind = kind;
    common.input_hash = input_hash.text;
    common.cpu = run->cpu.text;
    common.compiler = build_info.compiler;
    common.build_type = build_info.build_type;
    common.commit = build_info.commit;
    common.timestamp = run->timestamp;
    common.command = run->command_line;

    bool is_first;
    if (!is_first_of_its_input(run, &common, &is_first, failure)) {
        return false;
    }
    if (!is_first) {
        note(run, &contest, "an earlier workload had the same cases, so they do not run again");
        return true;
    }
    struct field field = {.lineup = &run->lineup, .contest = &contest, .objection = objection};
    bool ok = field_enter(&field, kind, failure) && contest_verify(&contest, failure) &&
              contest_measure(&contest, failure);
    field_free(&field);
    ok = contest_report(&contest, &common, report, failure) && ok;
    contest_free(&contest);
    return ok;
}

// Returns how many of the first `count` cases are within the judge's limits, and lists them in
// `indices` unless that is NULL. `objection` tells of the first that is not.
static size_t sift(const struct batch *batch, size_t count, size_t *indices,
                   struct buffer *objection) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct buffer reason = {0};
        if (case_within(batch, i, &batch->problem->judge, &reason)) {
            if (indices != NULL) {
                indices[kept] = i;
            }
            kept++;
        } else if (objection->length == 0) {
            buffer_printf(objection,
                          "case %zu is outside the judge's limits (%s); --limits full runs it",
                          i + 1, buffer_text(&reason));
        }
        buffer_free(&reason);
    }
    return kept;
}

static bool race_kernels(struct run *run, struct contest contest, struct report *report,
                         struct failure *failure) {
    struct buffer objection = {0};
    if (contest.selection->case_limits == LIMITS_JUDGE && contest.selection->guest_count > 0) {
        sift(contest.batch, contest.batch->cases, NULL, &objection);
    }
    bool ok = buffer_check(&objection, failure) &&
              hold(run, contest, KIND_KERNEL, objection.data, report, failure);
    buffer_free(&objection);
    return ok;
}

static bool race_commands(struct run *run, struct contest contest, struct report *report,
                          struct failure *failure) {
    struct workload workload = *contest.workload;
    size_t count = contest.batch->cases;
    if (workload.input == NULL && run->request->batch == 0 && count > COMMAND_CASES) {
        workload.recipe.batch = count = COMMAND_CASES;
    }
    contest.workload = &workload;
    size_t *indices = calloc(count, sizeof *indices);
    if (indices == NULL) {
        return fail_out_of_memory(failure);
    }
    for (size_t i = 0; i < count; i++) {
        indices[i] = i;
    }
    struct buffer objection = {0};
    size_t kept = contest.selection->case_limits == LIMITS_FULL
                      ? count
                      : sift(contest.batch, count, indices, &objection);
    if (kept > 0 && kept < count) {
        char remark[320];
        snprintf(remark, sizeof remark, "commands skip %zu of the %zu cases: %s", count - kept,
                 count, buffer_text(&objection));
        note(run, &contest, remark);
    }
    struct batch batch = {0};
    bool ok = buffer_check(&objection, failure) &&
              batch_select(contest.batch, indices, kept > 0 ? kept : count, &batch, failure);
    contest.batch = &batch;
    contest.case_indices = indices;
    ok = ok && hold(run, contest, KIND_PROCESS, kept > 0 ? NULL : objection.data, report, failure);
    batch_free(&batch);
    buffer_free(&objection);
    free(indices);
    return ok;
}

bool run_workload(struct run *run, const struct plan *plan, size_t index, const struct batch *batch,
                  struct report *report, struct failure *failure) {
    const struct workload *workload = &plan->workloads[index];
    // That workload starts with the same cases as its small companion.
    bool has_commands = lineup_has_commands(&run->lineup) && !workload->recipe.closed_forms_only;
    struct contest contest = {.workload = workload,
                              .reading = &run->request->reading,
                              .batch = batch,
                              .selection = run->lineup.selection,
                              .observer = run->observer,
                              .share_before = (double)index / (double)plan->count,
                              .share = (has_commands ? 0.5 : 1) / (double)plan->count};
    if (!race_kernels(run, contest, report, failure)) {
        return false;
    }
    contest.share_before += contest.share;
    return !has_commands || race_commands(run, contest, report, failure);
}

enum outcome run_outcome(const struct report *report, struct failure *failure) {
    bool measured = false;
    for (size_t i = 0; i < report->count; i++) {
        if (row_has_failed(&report->rows[i])) {
            return OUTCOME_WRONG;
        }
        measured |= row_is_measured(&report->rows[i]);
    }
    if (!measured) {
        fail_with(failure, OUTCOME_CANNOT, "nothing was measured: every row was skipped");
    }
    return measured ? OUTCOME_DONE : OUTCOME_CANNOT;
}
