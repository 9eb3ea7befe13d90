#include "bench/engine/gate/internal.h"

#include "bench/base/memory.h"
#include "bench/problems/suite.h"
#include "bench/results/gbench_name.h"
#include "bench/results/key.h"

#include <stdlib.h>
#include <string.h>

struct lister {
    const struct gate_request *request;
    struct contestant *const *sides;
    const struct suite *suite;
    struct listing *listing;
    struct failure *failure;
};

static bool is_chosen(const struct gate_request *request, const struct row *row) {
    for (size_t i = 0; i < request->only_count; i++) {
        const struct row *chosen = &request->only[i];
        // The sizes of cases in text are not known before they are read.
        bool same_cases = row->batch == UNKNOWN_COUNT && *row->input != '\0'
                              ? strcmp(chosen->input, row->input) == 0
                              : row_order(chosen, row, BY_RECIPE) == 0;
        if (same_cases && strcmp(chosen->variant, row->variant) == 0 &&
            strcmp(chosen->isa, row->isa) == 0 && chosen->threads == row->threads) {
            return true;
        }
    }
    // Which figures a command prints is not known before it runs.
    return request->only_count == 0 || request->project.figure != NULL;
}

static void add_row(const struct lister *lister, struct gate_row row) {
    const struct name_list *allowed = &lister->request->allowed;
    struct listing *listing = lister->listing;
    if (is_chosen(lister->request, &row.change.row)) {
        row.change.allowed = row_matches_any(&row.change.row, allowed->items, allowed->count);
        if (lister->request->common.selection->metric == METRIC_INSTRUCTIONS &&
            lister->request->count_threshold_percent > 0) {
            row.change.has_threshold = true;
            row.change.threshold_percent = lister->request->count_threshold_percent;
        }
        apply_own_threshold(lister->request, &row.change);
        listing->rows =
            array_grow(listing->rows, &listing->capacity, listing->count + 1, sizeof row);
        listing->rows[listing->count++] = row;
    }
}

// `item` is NULL for a workload that the user chose.
static bool is_wanted(const struct lister *lister, const struct workload *workload,
                      const struct suite_item *item, const struct row_state *row) {
    const struct selection *selection = lister->request->common.selection;
    const char *name = row->entry.variant;
    // Spreading cases over threads would only add the scheduler's noise to the same kernel.
    if (row->entry.threads > 1 &&
        (lister->request->quick || (selection->threads.count == 0 && !row->variant->threaded))) {
        return false;
    }
    bool named = selection->variants.count > 0 || !contestant_is_built_in(row->contestant);
    if (lister->request->quick && !named &&
        !suite_names(lister->suite, workload->problem->name, name)) {
        return false;
    }
    return item == NULL || suite_places(lister->suite, item, name);
}

static bool same_entry(const struct entry *first, const struct entry *second) {
    return strcmp(first->variant, second->variant) == 0 && strcmp(first->isa, second->isa) == 0 &&
           first->threads == second->threads;
}

// The side's variant that has this name in the head, or NULL.
static const struct catalog_item *find_variant(const struct lister *lister, enum side side,
                                               const struct workload *workload, const char *name) {
    const struct catalog *catalog = lister->sides[side]->catalog;
    const char *problem = workload->problem->name;
    for (size_t i = 0; side == SIDE_BASE && i < catalog->count; i++) {
        const struct catalog_item *item = &catalog->items[i];
        const char *renamed = find_rename(lister->request, item->name, &(size_t){0});
        if (renamed != NULL && strcmp(renamed, name) == 0 && catalog_item_solves(item, problem)) {
            return item;
        }
    }
    return catalog_find(catalog, problem, name);
}

// Whether the row is the base's, and stands under its new name among the head's.
static bool is_renamed(const struct lister *lister, const struct workload *workload,
                       const struct row_state *row) {
    const char *renamed = find_rename(lister->request, row->entry.variant, &(size_t){0});
    return row->contestant == lister->sides[SIDE_BASE] && renamed != NULL &&
           find_variant(lister, SIDE_HEAD, workload, renamed) != NULL &&
           variant_is_selected(lister->request->common.selection, renamed);
}

static void add_variant(const struct lister *lister, const struct workload *workload,
                        const struct row_state *listed) {
    struct row_state sides[SIDE_COUNT] = {{0}, {0}};
    kr_isa isa = KR_ISA_PORTABLE;
    kr_isa_from_name(listed->entry.isa, &isa);
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        const struct catalog_item *variant =
            find_variant(lister, side, workload, listed->entry.variant);
        if (variant != NULL && variant->runs[isa]) {
            sides[side] = row_create(lister->sides[side], variant, listed->limits);
            sides[side].entry =
                (struct entry){variant->name, listed->entry.isa, listed->entry.threads};
            sides[side].uses_threads = listed->uses_threads;
        }
    }
    if (sides[SIDE_BASE].contestant != NULL || sides[SIDE_HEAD].contestant != NULL) {
        add_row(lister, gate_row_create(workload, sides));
        return;
    }
    struct gate_row row = gate_row_create(workload, (struct row_state[]){*listed, *listed});
    row.change.row.status = ROW_SKIPPED;
    row.change.row.detail = "neither side can run this instruction set here";
    row.change.pairs = UNKNOWN_COUNT;
    add_row(lister, row);
}

// Each side's own choice counts, so that a head which has lost its best instruction set shows it.
static void add_variants(const struct lister *lister, const struct workload *workload,
                         const struct suite_item *item) {
    const struct selection *selection = lister->request->common.selection;
    struct row_list list = {0};
    row_list_select(selection, workload, lister->sides[SIDE_HEAD], SIZE_MAX, &list);
    row_list_select(selection, workload, lister->sides[SIDE_BASE], SIZE_MAX, &list);
    for (size_t i = 0; i < list.count; i++) {
        const struct row_state *row = &list.items[i];
        size_t first = 0;
        while (!same_entry(&list.items[first].entry, &row->entry)) {
            first++;
        }
        if (first == i && !is_renamed(lister, workload, row) &&
            is_wanted(lister, workload, item, row)) {
            add_variant(lister, workload, row);
        }
    }
    free(list.items);
}

static bool list_suite(const struct lister *lister) {
    const struct request *request = &lister->request->common;
    struct plan *plan = &lister->listing->plan;
    // All at once, since the rows point into it.
    plan->workloads = xcalloc(lister->suite->count, sizeof *plan->workloads);
    bool ok = true;
    for (size_t i = 0, index = 0; ok && i < lister->suite->count; i++) {
        const struct suite_item *item = &lister->suite->items[i];
        const struct problem *problem = problem_find(item->problem);
        if ((request->workload->problem != NULL && request->workload->problem != problem) ||
            !shard_holds(request->shard, index++)) {
            continue;
        }
        struct recipe recipe = item->recipe, complete[MAX_RECIPES] = {{0}};
        size_t count = 0;
        recipe.seed = request->workload->seed;
        ok = recipe_complete(problem, &recipe, complete, &count, lister->failure);
        plan->workloads[plan->count] = (struct workload){.problem = problem, .recipe = complete[0]};
        if (ok) {
            add_variants(lister, &plan->workloads[plan->count++], item);
        }
    }
    return ok;
}

static bool list_chosen(const struct lister *lister) {
    struct plan *plan = &lister->listing->plan;
    bool ok = plan_workloads(&lister->request->common, &lister->sides[SIDE_HEAD], 1, plan,
                             lister->failure);
    for (size_t i = 0; ok && i < plan->count; i++) {
        add_variants(lister, &plan->workloads[i], NULL);
    }
    return ok;
}

// Gives each of the head's benchmarks that has none yet a partner among the base's that have none:
// one of the same name, or with `loosely`, one whose name differs only in its settings.
static void match_names(const struct gate_request *request,
                        const struct catalog *const catalogs[SIDE_COUNT], bool loosely,
                        size_t *const partners[SIDE_COUNT]) {
    json_auto_t *waiting = json_object(); // for each name, a list of the base's indices
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < catalogs[side]->count; i++) {
            if (partners[side][i] != SIZE_MAX) {
                continue;
            }
            AUTO(buffer) name = {0}, stem = {0};
            size_t covered = 0;
            const char *own = catalogs[side]->items[i].name;
            const char *renamed = side == SIDE_BASE ? find_rename(request, own, &covered) : NULL;
            buffer_printf(&name, "%s%s", renamed != NULL ? renamed : "", own + covered);
            gbench_name_strip_settings(buffer_text(&name), &stem);
            const char *key = buffer_text(loosely ? &stem : &name);
            json_t *list = json_object_get(waiting, key);
            if (list == NULL) {
                json_object_set_new_nocheck(waiting, key, list = json_array());
            }
            if (side == SIDE_BASE) {
                json_array_append_new(list, json_integer((json_int_t)i));
            } else if (json_array_size(list) > 0) {
                partners[SIDE_HEAD][i] = (size_t)json_integer_value(json_array_get(list, 0));
                partners[SIDE_BASE][partners[SIDE_HEAD][i]] = i;
                json_array_remove(list, 0);
            }
        }
    }
}

// An index of SIZE_MAX stands for none.
static void add_benchmark(const struct lister *lister, const size_t indices[SIDE_COUNT]) {
    struct row_state sides[SIDE_COUNT] = {{0}, {0}};
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        struct contestant *contestant = lister->sides[side];
        if (indices[side] != SIZE_MAX) {
            sides[side] = row_create(contestant, &contestant->catalog->items[indices[side]],
                                     lister->request->common.selection->limits);
            sides[side].uses_threads = sides[side].variant->threaded;
        }
    }
    add_row(lister, gate_row_create(NULL, sides));
}

// The head's benchmarks in its order, then those that it has lost.
static bool list_benchmarks(const struct lister *lister) {
    const struct catalog *catalogs[] = {lister->sides[SIDE_BASE]->catalog,
                                        lister->sides[SIDE_HEAD]->catalog};
    size_t in_base = catalogs[SIDE_BASE]->count, in_head = catalogs[SIDE_HEAD]->count, index = 0;
    if (in_base + in_head == 0) {
        return fail_with(lister->failure, OUTCOME_CANNOT, "neither executable lists a benchmark%s",
                         lister->request->filter == NULL ? "" : " that matches --filter");
    }
    size_t *all = xcalloc(in_base + in_head, sizeof *all);
    memset(all, 0xFF, (in_base + in_head) * sizeof *all);
    size_t *partners[] = {all, all + in_base};
    struct shard shard = lister->request->common.shard;
    match_names(lister->request, catalogs, false, partners);
    match_names(lister->request, catalogs, true, partners);
    for (size_t i = 0; i < in_head; i++) {
        if (shard_holds(shard, index++)) {
            add_benchmark(lister, (size_t[]){partners[SIDE_HEAD][i], i});
        }
    }
    for (size_t i = 0; i < in_base; i++) {
        if (partners[SIDE_BASE][i] == SIZE_MAX && shard_holds(shard, index++)) {
            add_benchmark(lister, (size_t[]){i, SIZE_MAX});
        }
    }
    free(all);
    return true;
}

static bool check_quick(const struct lister *lister) {
    const struct count_list *threads = &lister->request->common.selection->threads;
    for (size_t i = 0; i < threads->count; i++) {
        if (threads->items[i] != 1) {
            return fail_with(lister->failure, OUTCOME_BAD_INPUT,
                             "--threads: --quick runs on one thread; leave one of them out");
        }
    }
    size_t rows = 0;
    for (size_t i = 0; i < lister->listing->count; i++) {
        rows += gate_row_is_open(&lister->listing->rows[i]);
    }
    return rows <= QUICK_SUITE_ROWS ||
           fail_with(lister->failure, OUTCOME_BAD_INPUT,
                     "--quick takes at most %d rows, and these options make %zu; narrow them with "
                     "--problem or --variant, or leave --quick out",
                     QUICK_SUITE_ROWS, rows);
}

bool gate_chooses_workloads(const struct workload_request *request) {
    return request->n.count > 0 || request->m.count > 0 || request->batch > 0 ||
           request->shapes.count > 0 || request->densities.count > 0 || request->inputs.count > 0;
}

bool listing_create(const struct gate_request *request, struct contestant *const sides[SIDE_COUNT],
                    struct listing *listing, struct failure *failure) {
    const struct lister lister = {request, sides, request->quick ? &quick_suite : &standard_suite,
                                  listing, failure};
    if (contestant_has_own_input(sides[SIDE_BASE])) {
        return list_benchmarks(&lister);
    }
    // The suites have no workload for a user's problem, which gets its own default.
    const struct problem *problem = request->common.workload->problem;
    bool ok = gate_chooses_workloads(request->common.workload) ||
                      (problem != NULL && !problem_is_built_in(problem))
                  ? list_chosen(&lister)
                  : list_suite(&lister);
    return ok && (!request->quick || check_quick(&lister));
}

void listing_free(struct listing *listing) {
    for (size_t i = 0; i < listing->count; i++) {
        costs_free(&listing->rows[i]);
    }
    free(listing->rows);
    plan_free(&listing->plan);
    *listing = (struct listing){0};
}
