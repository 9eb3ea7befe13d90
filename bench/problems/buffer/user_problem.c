#include "bench/problems/buffer/buffers.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// Larger sizes would not survive a report, whose numbers are doubles.
#define MAX_SIZE ((uint64_t)1 << 53)

static bool refuse_missing(const char *field, struct failure *failure) {
    fail_with(failure, OUTCOME_BAD_INPUT, "kr_user_problem lacks its .%s", field);
    return false;
}

// A name stands in lists after options, in the columns of reports, and in globs.
static bool check_name(const char *field, const char *name, struct failure *failure) {
    if (name == NULL || *name == '\0') {
        return refuse_missing(field, failure);
    }
    json_auto_t *text = json_string(name);
    bool usable = text != NULL && strlen(name) < USER_NAME_SIZE;
    for (const char *at = name; usable && *at != '\0'; at++) {
        usable = *at != ',' && (unsigned char)*at >= ' ';
    }
    return usable ||
           fail_with(
               failure, OUTCOME_BAD_INPUT,
               "'%.80s' cannot be kr_user_problem's .%s: a name is UTF-8 of at most %d bytes, "
               "without commas or control characters",
               name, field, USER_NAME_SIZE - 1);
}

static bool add_name(json_t *names, const char *list, size_t most, const char *field,
                     const char *name, struct failure *failure) {
    if (json_array_size(names) == most) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "kr_user_problem has more than %zu .%s; is the list's end missing?", most,
                         list);
    }
    if (!check_name(field, name, failure)) {
        return false;
    }
    for (size_t i = 0; i < json_array_size(names); i++) {
        if (strcmp(json_string_value(json_array_get(names, i)), name) == 0) {
            return fail_with(failure, OUTCOME_BAD_INPUT,
                             "kr_user_problem has '%s' twice in its .%s", name, list);
        }
    }
    json_array_append_new(names, json_string(name));
    return true;
}

static bool list_shapes(const char *const *shapes, json_t *names, struct failure *failure) {
    static const char *const only[] = {"default", NULL};
    bool listed = true;
    for (shapes = shapes != NULL && *shapes != NULL ? shapes : only; listed && *shapes != NULL;
         shapes++) {
        listed = add_name(names, "shapes", MAX_USER_SHAPES, "shapes[]", *shapes, failure);
    }
    return listed;
}

static bool list_variants(const kr_solver *variants, json_t *names, struct failure *failure) {
    for (const kr_solver *at = variants; at != NULL && (at->name != NULL || at->solve != NULL);
         at++) {
        if (!add_name(names, "variants", MAX_USER_VARIANTS, "variants[].name", at->name, failure)) {
            return false;
        }
        if (at->solve == NULL) {
            return fail_with(failure, OUTCOME_BAD_INPUT, "the variant '%s' lacks its .solve",
                             at->name);
        }
        if (at->name != NULL && strcmp(at->name, "read-floor") == 0) {
            return fail_with(failure, OUTCOME_BAD_INPUT,
                             "a variant cannot be named read-floor, which is bench's own row");
        }
    }
    return json_array_size(names) > 0 || refuse_missing("variants", failure);
}

static bool check_fields(const kr_problem *definition, struct failure *failure) {
    if (definition->version == 0) {
        return refuse_missing("version, which is KR_PROBLEM_VERSION", failure);
    }
    if (definition->version > KR_PROBLEM_VERSION) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "kr_user_problem is of version %" PRIu32 ", and this bench knows only up "
                         "to version %d; use a newer bench",
                         definition->version, KR_PROBLEM_VERSION);
    }
    if (!check_name("name", definition->name, failure) ||
        !check_name("item_name", definition->item_name, failure)) {
        return false;
    }
    // It is a value of --problem, and becomes part of a file's name and of PROBLEM/VARIANT.
    if (problem_find(definition->name) != NULL || strcmp(definition->name, "all") == 0 ||
        strchr(definition->name, '/') != NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "kr_user_problem's .name cannot be '%s': it cannot hold a slash, or be "
                         "what --problem takes for a built-in problem",
                         definition->name);
    }
    if (definition->default_n > MAX_SIZE) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "kr_user_problem's .default_n is above 2^53");
    }
    return (definition->default_n != 0 || refuse_missing("default_n", failure)) &&
           (definition->sizes != NULL || refuse_missing("sizes", failure));
}

json_t *user_problem_describe(const kr_problem *definition, struct failure *failure) {
    json_auto_t *shapes = json_array(), *variants = json_array();
    if (!check_fields(definition, failure) || !list_shapes(definition->shapes, shapes, failure) ||
        !list_variants(definition->variants, variants, failure)) {
        return NULL;
    }
    return xcheck(json_pack("{ss ss sI sO sO sb}", "name", definition->name, "item_name",
                            definition->item_name, "default_n", (json_int_t)definition->default_n,
                            "shapes", shapes, "variants", variants, "matches",
                            definition->matches != NULL));
}

void user_problem_init(struct user_problem *user, json_t *description) {
    const json_t *shapes = json_object_get(description, "shapes");
    user->description = json_incref(description);
    user->shapes =
        (struct gen_shapes){user->shape_list, clamp(json_array_size(shapes), 0, MAX_USER_SHAPES)};
    for (size_t i = 0; i < user->shapes.count; i++) {
        user->shape_list[i] =
            (struct gen_shape){.name = json_string_value(json_array_get(shapes, i)),
                               .summary = "",
                               .has_density = true};
    }

    // There is no judge, so both limits are the same.
    const struct bounds any = {.min_side = 1, .max_side = MAX_SIZE};
    user->problem = (struct problem){
        .name = json_string_value(json_object_get(description, "name")),
        .summary = "",
        .item_name = json_string_value(json_object_get(description, "item_name")),
        .plugin_symbol = "kr_user_solve",
        .plugin_header = "kernelrace_problem.h",
        .reference = json_string_value(json_array_get(json_object_get(description, "variants"), 0)),
        .shapes = &user->shapes,
        .kind = &buffer_kind,
        .has_m = true,
        .has_kernels = true,
        .has_density = true,
        .has_tolerance = json_is_true(json_object_get(description, "matches")),
        .default_n = (uint64_t)json_integer_value(json_object_get(description, "default_n")),
        .default_density = NAN,
        .accepted = any,
        .judge = any};
}

void user_problem_free(struct user_problem *user) {
    json_decref(user->description);
    user->description = NULL;
}
