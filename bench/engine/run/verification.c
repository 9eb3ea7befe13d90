// All rows are held to the reference's answers. Those that share its method are right only if a
// variant of another method agrees as well.
#include "bench/engine/run/race.h"
#include "bench/engine/verify.h"

#include <string.h>

// A program is verified on as many more cases as take about this long, and on at least so many.
static const double PROGRAM_SECONDS = 3, LEAST_PROGRAM_CASES = 16;

// The default workload for closed forms was not made for a user's search, which may be right.
static bool is_estimated(const struct race_state *race, const struct row_state *row) {
    return contestant_is_built_in(row->contestant) ||
           (contestant_is_users(row->contestant) && race->workload->recipe.closed_forms_only);
}

static bool has_method_of(const struct row_state *row, const struct catalog_item *reference) {
    return strcmp(row->variant->method, reference->method) == 0;
}

// Whether the row has made its pass already, so that there is no point in another.
static bool was_tried(const struct race_state *race, const struct row_state *spare) {
    for (size_t i = 0; i < race->rows.count; i++) {
        const struct row_state *row = &race->rows.items[i];
        if (row->variant == spare->variant && row->entry.threads == 1 &&
            strcmp(row->entry.isa, spare->entry.isa) == 0) {
            return true;
        }
    }
    return false;
}

// Cross-checks the reference with another algorithm, if any row depends on that.
static bool cross_check(struct race_state *race, const struct catalog_item *reference,
                        bool *confirmed, struct failure *failure) {
    bool needed = false, ok = true;
    for (size_t i = 0; i < race->rows.count; i++) {
        const struct row_state *row = &race->rows.items[i];
        if (row->contestant == race->build && row_is_running(row)) {
            *(has_method_of(row, reference) ? &needed : confirmed) = true;
        }
    }
    const struct catalog *catalog = race->build->catalog;
    for (size_t i = 0; ok && needed && !*confirmed && i < catalog->count; i++) {
        const struct catalog_item *variant = &catalog->items[i];
        struct row_state spare = row_create(race->build, variant, race->verifier.limits);
        if (catalog_item_solves(variant, race->workload->problem->name) &&
            workload_admits(race->workload, variant) && !has_method_of(&spare, reference) &&
            !was_tried(race, &spare)) {
            ok = skip_if_over_limits(&spare, race->batch, race->build, failure) &&
                 (!row_is_running(&spare) || verify_row(&race->verifier, &spare, failure));
            *confirmed = row_is_running(&spare);
        }
    }
    return ok;
}

static bool mark_unverified(struct race_state *race, struct failure *failure) {
    const struct catalog_item *reference = race->verifier.usual.variants[0];
    bool confirmed = race->verifier.usual.is_definition;
    if (reference != NULL && !cross_check(race, reference, &confirmed, failure)) {
        return false;
    }
    for (size_t i = 0; !confirmed && i < race->rows.count; i++) {
        struct row_state *row = &race->rows.items[i];
        if (row_is_running(row) && (reference == NULL || has_method_of(row, reference))) {
            row_set_status(row, ROW_UNVERIFIED,
                           "no independent variant gave the same answers within the limits");
        }
    }
    return true;
}

// The few cases that a program is timed on would let a wrong one win.
static bool verify_on_more_cases(struct race_state *race, size_t index, struct failure *failure) {
    struct row_state *row = &race->rows.items[index], longer = *row;
    double affordable = PROGRAM_SECONDS * 1e9 * (double)race->batch->cases / row->pass_ns;
    size_t count = (size_t)fmin((double)race->whole.count, fmax(affordable, LEAST_PROGRAM_CASES));
    row->verified_cases = race->batch->cases;
    if (count <= race->batch->cases) {
        return true;
    }
    AUTO(batch) batch = {0};
    struct verifier verifier = {.workload = race->workload,
                                .batch = &batch,
                                .build = race->build,
                                .limits = race->verifier.limits};
    bool ok = batch_select(race->whole.batch, race->whole.indices, count, &batch, failure) &&
              verify_row(&verifier, &longer, failure);
    if (ok && !row_is_running(&longer)) {
        longer.answer_hash = row->answer_hash;
        *row = longer;
        race_explain_failure(race, &verifier, row);
    } else if (ok && verifier.usual.variants[0] != NULL) {
        row->verified_cases = count;
    }
    verifier_free(&verifier);
    return ok;
}

// A row that has failed as the reference is explained here too.
static bool verify_one(struct race_state *race, size_t index, struct failure *failure) {
    struct row_state *row = &race->rows.items[index];
    race_progress(race, 0, "verifying", row->name);
    if (row_is_running(row) && !row->has_answered && !verify_row(&race->verifier, row, failure)) {
        return false;
    }
    if (!row_is_running(row)) {
        race_explain_failure(race, &race->verifier, row);
        return true;
    }
    return !contestant_is_program(row->contestant) || !contestant_is_users(row->contestant) ||
           verify_on_more_cases(race, index, failure);
}

bool race_verify(struct race_state *race, struct failure *failure) {
    struct row_list *rows = &race->rows;
    race->verifier = (struct verifier){.workload = race->workload,
                                       .batch = race->batch,
                                       .build = race->build,
                                       .limits = race->request->selection->limits,
                                       .measures_touched = true};
    bool ok = true, any = false;
    for (size_t i = 0; ok && i < rows->count; i++) {
        struct row_state *row = &rows->items[i];
        race_progress(race, 0, "estimating", row->name);
        ok = !row_is_running(row) || !is_estimated(race, row) ||
             skip_if_over_limits(row, race->batch, race->build, failure);
        any |= row_is_running(row);
    }
    if (!ok || !any) {
        return ok;
    }
    ok = verifier_find_reference(&race->verifier, rows->items, rows->count, failure);
    for (size_t i = 0; ok && i < rows->count; i++) {
        ok = verify_one(race, i, failure);
    }
    return ok && mark_unverified(race, failure);
}
