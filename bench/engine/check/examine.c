#include "bench/engine/check/internal.h"

#include "bench/os/machine.h"

#include <stdlib.h>
#include <sys/param.h>

// A built-in variant may be too slow for a case of this many items. Below it, a timeout is a hang.
enum { LARGE_ITEMS = 1 << 16 };
// The least time that a reference gets.
static const double REFERENCE_SECONDS = 60;

void counterexample_move(struct counterexample *from, struct counterexample *to) {
    counterexample_free(to);
    *to = *from;
    *from = (struct counterexample){0};
}

void counterexample_free(struct counterexample *counterexample) {
    batch_free(&counterexample->batch);
    answers_free(&counterexample->expected);
    *counterexample = (struct counterexample){0};
}

void passed_add(struct passed *total, const struct passed *part) {
    total->cases += part->cases;
    total->left_out += part->left_out;
    total->slowest_ns = fmax(total->slowest_ns, part->slowest_ns);
    total->peak_bytes = MAX(total->peak_bytes, part->peak_bytes);
    total->largest = part->largest.rank > total->largest.rank ? part->largest : total->largest;
}

struct examiner examiner_create(const struct check_target *target, uint64_t memory_bytes) {
    return (struct examiner){target, target->contestant->type->copy(target->contestant),
                             target->build->type->copy(target->build), memory_bytes};
}

void examiner_free(struct examiner *examiner) {
    contestant_destroy(examiner->contestant);
    contestant_destroy(examiner->build);
}

struct verifier examiner_verifier(const struct examiner *examiner, const struct batch *batch) {
    static const struct workload any = {0};
    double seconds = fmax(REFERENCE_SECONDS, examiner->target->rows.items[0].limits.seconds);
    return (struct verifier){
        .workload = &any,
        .batch = batch,
        .build = examiner->build,
        .limits = {.seconds = seconds, .memory_bytes = machine_memory_bytes() / 2},
        .hunts = true};
}

// One row on one batch.
struct examination {
    const struct examiner *examiner;
    struct verifier *verifier;
    size_t row;
    bool *passed; // for each case: whether some row answered it
    uint64_t left_out;
    struct passed *usage; // gets the time and memory
    struct failure *failure;
};

static struct row_state fresh_row(const struct examination *examination) {
    const struct examiner *examiner = examination->examiner;
    struct row_state row = examiner->target->rows.items[examination->row];
    row.contestant = examiner->contestant;
    row.limits.memory_bytes = MIN(row.limits.memory_bytes, examiner->memory_bytes);
    return row;
}

// Leaves in `found` the cases if the row fails on them, and in `row` how it went in any case.
static bool run_cases(struct examination *examination, const size_t *cases, size_t count,
                      struct row_state *row, struct counterexample *found) {
    struct failure *failure = examination->failure;
    struct verifier *whole = examination->verifier;
    bool is_whole = count == whole->batch->cases;
    AUTO(batch) batch = {0};
    AUTO(verifier) own = examiner_verifier(examination->examiner, &batch);
    struct verifier *verifier = is_whole ? whole : &own;
    bool ok = is_whole || batch_select(whole->batch, cases, count, &batch, failure);
    *row = fresh_row(examination);
    row->may_run_out = examination->examiner->target->is_built_in;
    row->may_time_out = row->may_run_out && count == 1 && verifier->batch->items >= LARGE_ITEMS;
    ok = ok && verify_row(verifier, row, failure);
    passed_add(examination->usage,
               &(struct passed){.slowest_ns = row->slowest_ns, .peak_bytes = row->peak_bytes});
    if (ok && !row_is_running(row) && row->status != ROW_SKIPPED) {
        row->failed_case = count == 1 ? 0 : row->failed_case;
        *found = (struct counterexample){.row = examination->row, .state = *row};
        ok = batch_select(whole->batch, cases, count, &found->batch, failure) &&
             answers_create(&found->batch, &found->expected, failure);
        for (size_t i = 0; ok && i < count; i++) {
            ok = answers_copy(&found->expected, i, &verifier->expected->answers, i, failure);
        }
        if (row->failed_case != UNKNOWN_COUNT) {
            found->reference = verifier->expected->variants[row->failed_case]->name;
        }
    }
    for (size_t i = 0; ok && i < count; i++) {
        examination->passed[cases[i]] |= row_is_running(row);
    }
    examination->left_out += ok && row->status == ROW_SKIPPED ? count : 0;
    return ok;
}

// After a batch has timed out, each case gets the whole limit to itself. The timeout still counts
// if they then take far less than the limit together, since the contestant must have hung.
static bool run_singly(struct examination *examination, const size_t *cases, size_t count,
                       struct counterexample *found) {
    enum { FAR_LESS = 4 };
    AUTO(counterexample) single = {0};
    double seconds = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < count && !counterexample_exists(&single); i++) {
        struct row_state row;
        ok = run_cases(examination, &cases[i], 1, &row, &single);
        seconds += row_is_running(&row) ? row.pass_ns / 1e9 : INFINITY;
    }
    if ((double)FAR_LESS * seconds >= found->state.limits.seconds) {
        counterexample_move(&single, found);
    }
    return ok;
}

static bool examine_row(struct examination *examination, size_t *chosen,
                        struct counterexample *found) {
    struct row_state row = fresh_row(examination);
    size_t cases = examination->verifier->batch->cases, count = cases;
    for (size_t i = 0; i < cases; i++) {
        chosen[i] = i;
    }
    bool ok =
        !examination->examiner->target->is_built_in ||
        verifier_quick_cases(examination->verifier, &row, chosen, &count, examination->failure);
    examination->left_out += cases - count;
    ok = ok && (count == 0 || run_cases(examination, chosen, count, &row, found));
    bool shared_limit = count > 1 && !contestant_is_program(row.contestant);
    return ok && (row.status != ROW_TIMEOUT || !shared_limit ||
                  run_singly(examination, chosen, count, found));
}

bool examine(const struct examiner *examiner, struct verifier *verifier,
             struct counterexample *found, struct passed *passed, struct failure *failure) {
    const struct batch *batch = verifier->batch;
    size_t *chosen = xcalloc(batch->cases, sizeof *chosen);
    bool *marks = xcalloc(batch->cases, sizeof *marks);
    struct examination examination = {examiner, verifier, .passed = marks, .usage = passed,
                                      .failure = failure};
    bool ok = true;
    for (size_t i = 0; ok && i < examiner->target->rows.count && !counterexample_exists(found);
         i++) {
        examination.row = i;
        ok = examine_row(&examination, chosen, found);
    }
    contestant_close(examiner->contestant);
    bool all_passed = ok && !counterexample_exists(found);
    passed->left_out += all_passed ? examination.left_out : 0;
    for (size_t i = 0; all_passed && i < batch->cases; i++) {
        if (marks[i]) {
            passed_add(passed, &(struct passed){1, .largest = case_size(batch, i)});
        }
    }
    free(chosen);
    free(marks);
    return ok;
}

bool examine_batch(const struct examiner *examiner, const struct batch *batch,
                   struct counterexample *found, struct passed *passed, struct failure *failure) {
    AUTO(verifier) verifier = examiner_verifier(examiner, batch);
    return examine(examiner, &verifier, found, passed, failure);
}
