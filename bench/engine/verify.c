#include "bench/engine/verify.h"

#include "bench/problems/text/task.h"

#include <stdlib.h>
#include <string.h>

static void reference_free(struct reference *reference) {
    answers_free(&reference->answers);
    free(reference->variants);
    *reference = (struct reference){0};
}

static bool reference_create(const struct batch *batch, struct reference *reference,
                             struct failure *failure) {
    reference_free(reference);
    reference->variants = xcalloc(batch->cases, sizeof(struct catalog_item *));
    return answers_create(batch, &reference->answers, failure);
}

void verifier_free(struct verifier *verifier) {
    reference_free(&verifier->usual);
    reference_free(&verifier->independent);
    answers_free(&verifier->given);
}

// Fills `given`, unless the pass fails.
static bool make_pass(struct verifier *verifier, struct row_state *row, const struct batch *batch,
                      struct failure *failure) {
    struct task task = row_task(row, batch);
    task.measures_touched = verifier->measures_touched;
    task.guarded = verifier->hunts;
    struct attempt attempt;
    if (!answers_create(batch, &verifier->given, failure) ||
        !row->contestant->type->answers(row->contestant, &task, &verifier->given, &attempt,
                                        failure)) {
        return false;
    }
    if (row_accept(row, &attempt)) {
        row->has_answered = true;
        row->answer_hash = answers_hash(&verifier->given);
        row->memory_bytes = attempt.memory_bytes;
        row->resident_bytes = attempt.resident_bytes;
        row->pass_ns = attempt.wall_ns;
    }
    return true;
}

// Enters the row's answers to the cases in `chosen`, or to all if that is NULL.
static bool enter_answers(struct verifier *verifier, struct row_state *row, const size_t *chosen,
                          size_t count, struct reference *reference, struct failure *failure) {
    const struct batch *whole = verifier->batch;
    AUTO(batch) part = {0};
    bool ok = (count == whole->cases || batch_select(whole, chosen, count, &part, failure)) &&
              make_pass(verifier, row, count == whole->cases ? whole : &part, failure);
    for (size_t i = 0; ok && row->has_answered && i < count; i++) {
        size_t index = chosen != NULL ? chosen[i] : i;
        ok = answers_copy(&reference->answers, index, &verifier->given, i, failure);
        reference->variants[index] = row->variant;
    }
    return ok;
}

bool verifier_adopt(struct verifier *verifier, struct row_state *row, struct failure *failure) {
    return reference_create(verifier->batch, &verifier->usual, failure) &&
           enter_answers(verifier, row, NULL, verifier->batch->cases, &verifier->usual, failure);
}

bool verifier_quick_cases(const struct verifier *verifier, const struct row_state *row,
                          size_t *chosen, size_t *count, struct failure *failure) {
    struct task task = row_task(row, verifier->batch);
    bool *quick = xcalloc(verifier->batch->cases, sizeof *quick);
    *count = 0;
    bool ok =
        verifier->build->type->costs(verifier->build, &task, &(struct costs){0}, quick, failure);
    for (size_t i = 0; ok && i < verifier->batch->cases; i++) {
        if (quick[i]) {
            chosen[(*count)++] = i;
        }
    }
    free(quick);
    return ok;
}

// Lets a variant answer the unanswered cases on which it is quick.
static bool ask_for_quick_cases(struct verifier *verifier, struct row_state *row,
                                struct reference *reference, struct failure *failure) {
    size_t *chosen = xcalloc(verifier->batch->cases, sizeof *chosen), quick = 0, count = 0;
    bool ok = verifier_quick_cases(verifier, row, chosen, &quick, failure);
    for (size_t i = 0; i < quick; i++) {
        if (reference->variants[chosen[i]] == NULL) {
            chosen[count++] = chosen[i];
        }
    }
    ok = ok && (count == 0 || enter_answers(verifier, row, chosen, count, reference, failure));
    free(chosen);
    return ok;
}

// The selected row that runs the variant of `spare` on one thread, or else `spare` itself. A row
// that was skipped only for its instruction set does not count.
static struct row_state *selected_row(struct row_state *spare, struct row_state *rows,
                                      size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct row_state *row = &rows[i];
        if (row->variant == spare->variant && row->entry.threads == 1 &&
            (row_is_running(row) || strcmp(row->entry.isa, spare->entry.isa) == 0)) {
            return row;
        }
    }
    return spare;
}

static bool is_complete(const struct reference *reference) {
    size_t known = 0;
    while (known < reference->answers.count && reference->variants[known] != NULL) {
        known++;
    }
    return known == reference->answers.count;
}

static bool find_reference(struct verifier *verifier, const char *avoided, struct row_state *rows,
                           size_t count, struct reference *reference, struct failure *failure) {
    const struct batch *batch = verifier->batch;
    const struct catalog *catalog = verifier->build->catalog;
    bool ok = reference_create(batch, reference, failure);
    reference->avoided = avoided;
    for (size_t i = 0; ok && i < catalog->count && !is_complete(reference); i++) {
        const struct catalog_item *variant = &catalog->items[i];
        if (!catalog_item_solves(variant, batch->problem->name) ||
            !workload_admits(verifier->workload, variant) ||
            (avoided != NULL && strcmp(variant->method, avoided) == 0)) {
            continue;
        }
        struct row_state spare = row_create(verifier->build, variant, verifier->limits);
        struct row_state *row = selected_row(&spare, rows, count);
        if (verifier->hunts) {
            ok = ask_for_quick_cases(verifier, row, reference, failure);
        } else {
            ok = (row != &spare || skip_if_over_limits(row, batch, verifier->build, failure)) &&
                 (!row_is_running(row) ||
                  enter_answers(verifier, row, NULL, batch->cases, reference, failure));
        }
    }
    return ok && (!verifier->hunts || is_complete(reference) ||
                  fail_with(failure, OUTCOME_CANNOT,
                            "no variant can work out an expected answer within the limits"));
}

// A user's own reference has answered already, while the batch was made.
static bool take_expected(struct verifier *verifier, struct failure *failure) {
    static const struct catalog_item program = {.name = TASK_REFERENCE_NAME, .method = ""},
                                     file = {.name = "stored answer", .method = ""};
    const struct batch *batch = verifier->batch;
    struct reference *reference = &verifier->usual;
    if (!reference_create(batch, reference, failure)) {
        return false;
    }
    memcpy(reference->answers.bytes, batch_expected(batch), reference->answers.size);
    const struct catalog_item *giver =
        batch->problem->has_kernels
            ? catalog_find(verifier->build->catalog, batch->problem->name, NULL)
        : batch->problem->reference_command != NULL ? &program
                                                    : &file;
    for (size_t i = 0; i < batch->cases; i++) {
        reference->variants[i] = giver;
    }
    reference->is_definition = true;
    return true;
}

bool verifier_find_reference(struct verifier *verifier, struct row_state *rows, size_t count,
                             struct failure *failure) {
    return verifier->usual.variants != NULL ||
           (batch_expected(verifier->batch) != NULL
                ? take_expected(verifier, failure)
                : find_reference(verifier, NULL, rows, count, &verifier->usual, failure));
}

// Variants of one method share code, so they cannot vouch for each other.
static bool choose_expected(struct verifier *verifier, const char *method,
                            struct failure *failure) {
    struct reference *other = &verifier->independent;
    verifier->expected = &verifier->usual;
    for (size_t i = 0;
         verifier->hunts && !verifier->usual.is_definition && i < verifier->batch->cases; i++) {
        if (strcmp(verifier->usual.variants[i]->method, method) == 0) {
            verifier->expected = other;
            return (other->avoided != NULL && strcmp(other->avoided, method) == 0) ||
                   find_reference(verifier, method, NULL, 0, other, failure);
        }
    }
    return true;
}

bool verify_row(struct verifier *verifier, struct row_state *row, struct failure *failure) {
    if (!verifier_find_reference(verifier, NULL, 0, failure) ||
        !choose_expected(verifier, row->variant->method, failure) ||
        !make_pass(verifier, row, verifier->batch, failure)) {
        return false;
    }
    const struct reference *expected = verifier->expected;
    for (size_t i = 0; row_is_running(row) && i < verifier->batch->cases; i++) {
        if (expected->variants[i] != NULL &&
            !answers_match(&expected->answers, &verifier->given, i)) {
            row->failed_byte = answers_first_difference(&expected->answers, &verifier->given, i);
            row_set_status(row, ROW_WRONG, "answered %s",
                           answers_describe(&verifier->given, i, row->failed_byte).text);
            row->failed_case = (int64_t)i;
            row->differs = true;
        }
    }
    return true;
}
