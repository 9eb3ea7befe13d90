#include "bench/engine/gate/roster.h"

#include "bench/base/array.h"
#include "bench/problems/suite.h"

#include <stdlib.h>
#include <string.h>

struct planner {
    const struct gate_request *request;
    const struct offer *const *offers;
    const struct suite *suite;
    struct roster *roster;
};

static bool offer_runs(const struct offer *offer, const char *problem, const struct entry *entry) {
    const struct offered_variant *variant = offer_find(offer, problem, entry->variant);
    kr_isa isa = KR_ISA_PORTABLE;
    return variant != NULL && kr_isa_from_name(entry->isa, &isa) && variant->runs[isa];
}

// `item` is NULL for a workload that the user chose.
static bool is_wanted(const struct planner *planner, const struct workload *workload,
                      const struct suite_item *item, const struct planned_entry *planned) {
    const struct gate_request *request = planner->request;
    const char *name = planned->entry.variant;
    // Spreading cases over threads would only add the scheduler's noise to the same kernel.
    if (request->selection->threads.count == 0 && planned->entry.threads > 1 &&
        !planned->threaded) {
        return false;
    }
    bool chosen = request->selection->variants.count > 0 || strcmp(name, PLUGIN_VARIANT) == 0;
    if (request->quick && !chosen && !suite_names(planner->suite, workload->problem->name, name)) {
        return false;
    }
    return item != NULL ? suite_places(planner->suite, item, name)
                        : workload_admits(workload, name);
}

static bool bout_has(const struct roster *roster, const struct bout *bout,
                     const struct entry *entry) {
    for (size_t i = bout->first; i < roster->duel_count; i++) {
        const struct entry *other = &roster->duels[i].entry;
        if (strcmp(other->variant, entry->variant) == 0 && strcmp(other->isa, entry->isa) == 0 &&
            other->threads == entry->threads) {
            return true;
        }
    }
    return false;
}

static bool add_duel(const struct planner *planner, const char *problem, const struct entry *entry,
                     struct failure *failure) {
    struct roster *roster = planner->roster;
    struct duel *duels =
        array_grow(roster->duels, &roster->duel_capacity, roster->duel_count + 1, sizeof *duels);
    if (duels == NULL) {
        return fail_out_of_memory(failure);
    }
    roster->duels = duels;
    struct duel duel = duel_create(row_blank(), *entry);
    bool in_base = offer_runs(planner->offers[SIDE_BASE], problem, entry);
    bool in_head = offer_runs(planner->offers[SIDE_HEAD], problem, entry);
    if (in_base != in_head) {
        duel.change.verdict = in_head ? VERDICT_NEW : VERDICT_MISSING;
    } else if (!in_head) {
        duel.change.row.status = ROW_SKIPPED;
        duel.change.row.detail = "neither side can run this instruction set here";
    }
    duels[roster->duel_count++] = duel;
    return true;
}

// Each side's own choice counts, so that a head which has lost its best instruction set shows it.
static bool add_bout(const struct planner *planner, const struct workload *workload,
                     const struct suite_item *item, struct failure *failure) {
    struct roster *roster = planner->roster;
    struct selection selection = *planner->request->selection;
    uint64_t one_thread = 1;
    if (planner->request->quick) {
        selection.threads = (struct count_list){&one_thread, 1};
    }
    struct bout bout = {.workload = *workload, .first = roster->duel_count};
    struct entry_list entries = {0};
    const struct problem *problem = workload->problem;
    bool ok =
        plan_entries(&selection, problem, planner->offers[SIDE_HEAD], SIZE_MAX, &entries,
                     failure) &&
        plan_entries(&selection, problem, planner->offers[SIDE_BASE], SIZE_MAX, &entries, failure);
    for (size_t i = 0; ok && i < entries.count; i++) {
        const struct entry *entry = &entries.items[i].entry;
        if (is_wanted(planner, workload, item, &entries.items[i]) &&
            !bout_has(roster, &bout, entry)) {
            ok = add_duel(planner, problem->name, entry, failure);
        }
    }
    entry_list_free(&entries);
    bout.count = roster->duel_count - bout.first;
    if (!ok || bout.count == 0) {
        return ok;
    }
    struct bout *bouts =
        array_grow(roster->bouts, &roster->bout_capacity, roster->bout_count + 1, sizeof *bouts);
    if (bouts == NULL) {
        return fail_out_of_memory(failure);
    }
    roster->bouts = bouts;
    bouts[roster->bout_count++] = bout;
    return true;
}

static bool plan_suite(const struct planner *planner, struct failure *failure) {
    const struct workload_request *wanted = planner->request->workload;
    uint64_t index = 0;
    for (size_t i = 0; i < planner->suite->count; i++) {
        const struct suite_item *item = &planner->suite->items[i];
        const struct problem *problem = problem_find(item->problem);
        if ((wanted->problem != NULL && wanted->problem != problem) ||
            !shard_holds(planner->request->shard, index++)) {
            continue;
        }
        struct recipe recipe = item->recipe;
        recipe.seed = wanted->seed;
        struct recipe complete[MAX_RECIPES];
        size_t count = 0;
        if (!recipe_complete(problem, &recipe, complete, &count, failure) ||
            !add_bout(planner, &(struct workload){.problem = problem, .recipe = complete[0]}, item,
                      failure)) {
            return false;
        }
    }
    return true;
}

static bool plan_chosen(const struct planner *planner, struct failure *failure) {
    const struct gate_request *request = planner->request;
    struct plan plan = {0};
    bool ok = plan_workloads(request->workload, request->selection, request->shard, &plan, failure);
    for (size_t i = 0; ok && i < plan.count; i++) {
        ok = add_bout(planner, &plan.workloads[i], NULL, failure);
    }
    plan_free(&plan);
    return ok;
}

static bool check_quick(const struct gate_request *request, const struct roster *roster,
                        struct failure *failure) {
    const struct count_list *threads = &request->selection->threads;
    for (size_t i = 0; i < threads->count; i++) {
        if (threads->items[i] != 1) {
            return fail_with(failure, OUTCOME_BAD_INPUT,
                             "--threads: --quick runs on one thread; leave one of them out");
        }
    }
    size_t rows = duels_open(roster->duels, roster->duel_count);
    return rows <= QUICK_SUITE_ROWS ||
           fail_with(failure, OUTCOME_BAD_INPUT,
                     "--quick takes at most %d rows, and these options make %zu; narrow them with "
                     "--problem or --variant, or leave --quick out",
                     QUICK_SUITE_ROWS, rows);
}

bool gate_chooses_workloads(const struct workload_request *request) {
    return request->n.count > 0 || request->m.count > 0 || request->batch > 0 ||
           request->shapes.count > 0 || request->densities.count > 0 || request->inputs.count > 0;
}

bool roster_plan(const struct gate_request *request, const struct offer *const offers[SIDE_COUNT],
                 struct roster *roster, struct failure *failure) {
    struct planner planner = {request, offers, request->quick ? &quick_suite : &standard_suite,
                              roster};
    roster->is_suite = !gate_chooses_workloads(request->workload);
    bool ok = roster->is_suite ? plan_suite(&planner, failure) : plan_chosen(&planner, failure);
    return ok && (!request->quick || check_quick(request, roster, failure));
}

void roster_free(struct roster *roster) {
    for (size_t i = 0; i < roster->duel_count; i++) {
        duel_free(&roster->duels[i]);
    }
    free(roster->duels);
    free(roster->bouts);
    *roster = (struct roster){0};
}
