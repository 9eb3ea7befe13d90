// Checking recipes, and their defaults. No default depends on the machine.

#include "bench/problems/kind.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_SHAPES = 32 };

static bool refuse_shape(const struct problem *problem, const char *typed,
                         struct failure *failure) {
    const char *names[MAX_SHAPES];
    size_t count = clamp(problem->shapes->count, 0, MAX_SHAPES);
    for (size_t i = 0; i < count; i++) {
        names[i] = problem->shapes->items[i].name;
    }
    return fail_unknown_name(failure, "--shape", "shape", typed, names, count);
}

bool option_within(const char *option, uint64_t value, const char *what, uint64_t limit,
                   struct failure *failure) {
    return value <= limit ||
           fail_with(failure, OUTCOME_BAD_INPUT, "%s %" PRIu64 " is too large: %s is at most %s",
                     option, value, what, units_count(limit).text);
}

static bool check_numbers(const struct problem *problem, const struct recipe *recipe,
                          struct failure *failure) {
    bool stray_m = !problem->has_m && recipe->m != 0;
    if (stray_m || (!problem->has_density && !isnan(recipe->density))) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s does not apply to %s",
                         stray_m ? "--m" : "--density", problem->name);
    }
    if (recipe->density < 0 || recipe->density > 1) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "--density %g is not from 0 to 1",
                         recipe->density);
    }
    return option_within("--batch", recipe->batch, "a batch", MAX_BATCH_CASES, failure);
}

bool recipe_complete(const struct problem *problem, const struct recipe *wanted,
                     struct recipe complete[MAX_RECIPES], size_t *count, struct failure *failure) {
    struct recipe recipe = *wanted;
    const struct gen_shape *shape = recipe.shape != NULL
                                        ? gen_shape_find(problem->shapes, recipe.shape)
                                        : &problem->shapes->items[0];
    if (recipe.shape != NULL && shape == NULL) {
        return refuse_shape(problem, recipe.shape, failure);
    }
    if (!check_numbers(problem, &recipe, failure)) {
        return false;
    }
    recipe.shape = shape->name;
    recipe.n = recipe.n != 0 || recipe.input != NULL ? recipe.n : problem->default_n;
    recipe.density = !shape->has_density     ? NAN
                     : isnan(recipe.density) ? problem->default_density
                                             : recipe.density;
    complete[0] = recipe;
    complete[1] = (struct recipe){0};
    bool ok = problem->kind->complete(problem, complete, failure);
    *count = complete[1].batch != 0 ? 2 : 1;
    return ok;
}

double recipe_input_bytes(const struct problem *problem, const struct recipe *recipe) {
    double items = problem->has_m ? (double)recipe->n * (double)recipe->m : 1;
    double case_bytes = items * (double)problem->kind->item_bytes;
    // Until a user's code has made the cases, all that is known is the room for their recipes.
    return (double)recipe->batch * (case_bytes > 0 ? case_bytes : sizeof(struct case_view));
}

// A closed form needs no table that grows with the piles.
bool recipe_admits(const struct recipe *recipe, const kr_variant *variant) {
    return !recipe->closed_forms_only || variant->memory((kr_extent){.stones = KR_MAX_PILE}, 1) <=
                                             variant->memory((kr_extent){.stones = 3}, 1);
}

struct generator recipe_generator(const struct problem *problem, const struct recipe *recipe) {
    // Scaling by a power of two is exact, so every machine gets the same integer.
    double land = isnan(recipe->density) ? 0 : round(recipe->density * (double)GEN_ALL_LAND);
    return (struct generator){gen_shape_find(problem->shapes, recipe->shape),
                              {.seed = recipe->seed,
                               .rows = recipe->n,
                               .cols = recipe->m,
                               .land = (uint64_t)land,
                               .max_pile = (uint32_t)recipe->n}};
}

bool memory_admits(double bytes, uint64_t limit, const char *what, struct failure *failure) {
    // No machine has this much, and sizes below it cannot overflow.
    double most = fmin((double)limit, 0x1p60);
    return bytes <= most ||
           fail_with(failure, OUTCOME_CANNOT, "%s needs %s, but --memory-limit is %s", what,
                     units_bytes(bytes).text, units_bytes(most).text);
}

uint64_t recipe_case_digest(const struct problem *problem, uint64_t n) {
    struct recipe complete[MAX_RECIPES];
    struct failure ignored = {0};
    AUTO(batch) batch = {0};
    bool made =
        recipe_complete(problem, &(struct recipe){.n = n, .batch = 1, .density = NAN}, complete,
                        &(size_t){0}, &ignored) &&
        batch_from_cases(problem, &(struct case_view){.recipe = complete[0]}, 1, &batch, &ignored);
    return made ? batch_digest(&batch) : 0;
}
