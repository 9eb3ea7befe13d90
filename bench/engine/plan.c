#include "bench/engine/plan.h"

#include "bench/base/memory.h"
#include "bench/base/text.h"
#include "bench/engine/row_state.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

// Repeats make no rows, so the lists' product has a limit of its own.
enum { MAX_COMBINATIONS = 10 * MAX_SWEEP_ROWS };

struct planner {
    struct request asked;
    struct plan *plan;
    struct contestant *const *contestants;
    size_t contestant_count;
    struct row_list listed;
    json_t *seen; // a set of the options that name the workloads so far
    uint64_t workloads, rows, combinations;
};

static bool is_first_time(struct planner *planner, const struct workload *workload) {
    AUTO(buffer) name = {0};
    workload_write_options(workload, &planner->asked.workload->reading, &name);
    bool is_new = json_object_get(planner->seen, name.data) == NULL;
    json_object_set_nocheck(planner->seen, name.data, json_null());
    return is_new;
}

static uint64_t count_rows(struct planner *planner, const struct workload *workload) {
    size_t cases = workload->input != NULL ? SIZE_MAX : (size_t)workload->recipe.batch;
    planner->listed.count = 0;
    for (size_t i = 0; i < planner->contestant_count; i++) {
        row_list_select(planner->asked.selection, workload, planner->contestants[i], cases,
                        &planner->listed);
    }
    return planner->contestant_count == 0 ? 1 : planner->listed.count;
}

static bool add_workload(struct planner *planner, const struct workload *workload,
                         struct failure *failure) {
    uint64_t rows = is_first_time(planner, workload) ? count_rows(planner, workload) : 0;
    planner->rows += rows;
    if (planner->rows > MAX_SWEEP_ROWS || ++planner->combinations > MAX_COMBINATIONS) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "the sweep has more than %s rows, which is the limit; shorten a list",
                         units_count(MAX_SWEEP_ROWS).text);
    }
    if (rows == 0 || !shard_holds(planner->asked.shard, planner->workloads++)) {
        return true;
    }
    struct plan *plan = planner->plan;
    // The first is read before anything is measured in any case.
    if (!workload_check(workload, plan->count > 0 ? &planner->asked.workload->reading : NULL,
                        planner->asked.selection->limits.memory_bytes, failure)) {
        return false;
    }
    plan->workloads =
        array_grow(plan->workloads, &plan->capacity, plan->count + 1, sizeof *workload);
    plan->workloads[plan->count++] = *workload;
    return true;
}

static bool add_recipe(struct planner *planner, const struct problem *problem,
                       const struct recipe *wanted, struct failure *failure) {
    struct recipe complete[MAX_RECIPES];
    size_t count = 0;
    bool ok = recipe_complete(problem, wanted, complete, &count, failure);
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_workload(planner, &(struct workload){problem, complete[i], NULL}, failure);
    }
    return ok;
}

// 0 is the problem's own default, which a contestant that keeps to the judge's limits might not get
// to run.
static uint64_t default_size(const struct selection *selection, const struct problem *problem) {
    for (size_t i = 0; i < selection->contestant_count; i++) {
        if (keeps_to_judge(selection->case_limits, &selection->contestants[i])) {
            return MIN(problem->default_n, problem->judge.max_side);
        }
    }
    return 0;
}

// With --problem all, an option goes only to the problems that have a use for it.
static bool add_shape(struct planner *planner, const struct problem *problem, const char *shape,
                      const char *input, struct failure *failure) {
    const struct workload_request *request = planner->asked.workload;
    bool is_named = request->problem != NULL;
    size_t widths = is_named || problem->has_m ? request->m.count : 0;
    size_t densities = is_named || problem->has_density ? request->densities.count : 0;
    struct recipe recipe = {.shape = shape,
                            .batch = request->batch,
                            .seed = input != NULL ? 1 : request->seed,
                            .input = input};
    for (size_t n = 0; n < MAX(1, request->n.count); n++) {
        recipe.n = request->n.count == 0 ? default_size(planner->asked.selection, problem)
                                         : request->n.items[n];
        for (size_t m = 0; m < MAX(1, widths); m++) {
            recipe.m = widths == 0 ? 0 : request->m.items[m];
            for (size_t d = 0; d < MAX(1, densities); d++) {
                recipe.density = densities == 0 ? NAN : request->densities.items[d];
                if (!add_recipe(planner, problem, &recipe, failure)) {
                    return false;
                }
            }
        }
    }
    return true;
}

static bool add_problem(struct planner *planner, const struct problem *problem,
                        struct failure *failure) {
    const struct workload_request *request = planner->asked.workload;
    bool ok = true;
    if (request->inputs.count > 0 && problem->has_text) {
        for (size_t i = 0; ok && i < request->inputs.count; i++) {
            struct workload workload = {problem, {.density = NAN}, request->inputs.items[i]};
            ok = add_workload(planner, &workload, failure);
        }
        return ok;
    }
    size_t shapes = MAX(1, request->shapes.count);
    for (size_t i = 0; ok && i < shapes * MAX(1, request->inputs.count); i++) {
        const char *shape = request->shapes.count == 0 ? NULL : request->shapes.items[i % shapes];
        const char *input = request->inputs.count == 0 ? NULL : request->inputs.items[i / shapes];
        if (shape == NULL || request->problem != NULL ||
            gen_shape_find(problem->shapes, shape) != NULL) {
            ok = add_shape(planner, problem, shape, input, failure);
        }
    }
    return ok;
}

bool plan_workloads(const struct request *asked, struct contestant *const *contestants,
                    size_t count, struct plan *plan, struct failure *failure) {
    const struct workload_request *request = asked->workload;
    *plan = (struct plan){0};
    if (request->inputs.count > 0 && request->problem == NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "--input needs one --problem, not all");
    }
    struct planner planner = {*asked, plan, contestants, count, .seen = json_object()};
    bool ok = true;
    for (size_t i = 0; ok && i < (request->problem != NULL ? 1 : problem_count); i++) {
        ok = add_problem(&planner, request->problem != NULL ? request->problem : problems[i],
                         failure);
    }
    if (ok && planner.workloads == 0) {
        ok = fail_with(failure, OUTCOME_CANNOT,
                       "nothing to run: no problem has both such a --shape and such a --variant");
    }
    json_decref(planner.seen);
    free(planner.listed.items);
    if (!ok) {
        plan_free(plan);
    }
    return ok;
}

void plan_free(struct plan *plan) {
    free(plan->workloads);
    *plan = (struct plan){0};
}
