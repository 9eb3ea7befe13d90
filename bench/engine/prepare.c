#include "bench/engine/plan.h"

#include "bench/base/text.h"
#include "bench/contestants/compile.h"
#include "bench/contestants/set.h"
#include "bench/os/files.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

struct contestant_spec selection_complete(const struct selection *selection,
                                          struct contestant_spec spec) {
    spec.compiler = spec.compiler != NULL ? spec.compiler : selection->defaults.compiler;
    spec.flags = spec.flags != NULL ? spec.flags : selection->defaults.flags;
    spec.link_flags = spec.link_flags != NULL ? spec.link_flags : selection->defaults.link_flags;
    return spec;
}

static bool check_solves(const struct contestant *contestant, const struct problem *problem,
                         struct failure *failure) {
    const char *source = contestant->spec.source;
    if (contestant->catalog->problem != NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "--plugin: %s defines a problem; give it to --problem", source);
    }
    if (problem == NULL) {
        const char *first = contestant->catalog->items[0].problem;
        return first == NULL || strcmp(first, ANY_USER_PROBLEM) != 0 ||
               fail_with(
                   failure, OUTCOME_BAD_INPUT,
                   "--plugin: %s defines kr_user_solve, which needs the file of its --problem",
                   source);
    }
    return catalog_find(contestant->catalog, problem->name, NULL) != NULL ||
           fail_with(failure, OUTCOME_BAD_INPUT,
                     "--plugin: %s does not define %s (in C++, include <%s>)", source,
                     problem->plugin_symbol, problem->plugin_header);
}

// Adds the source file, or each one in the folder.
static bool add_programs(struct contestant_spec spec, struct contestant_set *set,
                         struct failure *failure) {
    enum { MOST_NAMED = 5 };
    const char *path = spec.source, *name = spec.name;
    AUTO(file_list) files = {0};
    AUTO(buffer) text = {0}, left_out = {0};
    size_t before = set->count, others = 0;
    bool ok = file_list_find("--program", path, "", &files, failure);
    for (size_t i = 0; ok && i < files.count; i++) {
        spec.source = files.paths[i];
        if (language_of(spec.source) == LANGUAGE_NONE) {
            if (++others <= MOST_NAMED) {
                buffer_printf(
                    &left_out, "%s%s",
                    others > 1 ? ", " : "--program leaves out what is not C, C++, Java or Python: ",
                    spec.source);
            }
            continue;
        }
        // A folder's name, if it has been given one, stands for its path.
        buffer_truncate(&text, 0);
        buffer_printf(&text, "%s%s", name != NULL ? name : path, spec.source + strlen(path));
        spec.name = text.data;
        observer_progress(set->observer, (double)i / (double)files.count, "compiling");
        ok = contestant_set_add(set, spec, failure);
    }
    if (ok && set->count == before) {
        ok = fail_with(failure, OUTCOME_BAD_INPUT,
                       "--program: %s is no C, C++, Java or Python source file, and holds none; "
                       "run any other program with --cmd",
                       path);
    } else if (ok && others > 0) {
        buffer_puts(&left_out, others > MOST_NAMED ? ", and more" : "");
        observer_note(set->observer, buffer_text(&left_out));
    }
    return ok;
}

// A source that is entered in several ways is named after each, as "mine.c (clang -O2)".
static bool add_users(const struct selection *selection, size_t index, struct contestant_set *set,
                      struct failure *failure) {
    struct contestant_spec spec = selection->contestants[index];
    bool is_repeated = false;
    for (size_t i = 0; i < selection->contestant_count; i++) {
        is_repeated |= i != index && strcmp(selection->contestants[i].source, spec.source) == 0;
    }
    AUTO(buffer) name = {0};
    if (spec.name == NULL && is_repeated && (spec.compiler != NULL || spec.flags != NULL)) {
        buffer_printf(&name, "%s (%s%s%s)", spec.source, spec.compiler ? spec.compiler : "",
                      spec.compiler && spec.flags ? " " : "", spec.flags ? spec.flags : "");
        spec.name = name.data;
    }
    spec = selection_complete(selection, spec);
    return spec.is_source ? add_programs(spec, set, failure)
                          : contestant_set_add(set, spec, failure);
}

bool prepare_contestants(const struct selection *selection, const struct problem *problem,
                         struct contestant_set *set, struct failure *failure) {
    set->metric = selection->metric;
    bool is_users = problem != NULL && problem->library != NULL;
    if (is_users) {
        contestant_set_add_copy(set, problem_host_contestant(problem));
    }
    bool ok = (is_users || contestant_set_add(
                               set, (struct contestant_spec){.kind = CONTESTANT_BUILD}, failure)) &&
              (!selection->peers ||
               contestant_set_add(set, (struct contestant_spec){.kind = CONTESTANT_PEER}, failure));
    for (size_t i = 0; ok && i < selection->contestant_count; i++) {
        ok = add_users(selection, i, set, failure) &&
             check_solves(set->items[set->count - 1], problem, failure);
    }
    return ok && check_variant_names(selection, problem, set->items, set->count, failure);
}

static void list_names(const struct contestant *contestant, const struct problem *problem,
                       struct name_list *names) {
    const struct catalog *catalog = contestant->catalog;
    for (size_t i = 0; i < catalog->count; i++) {
        const struct catalog_item *item = &catalog->items[i];
        const char *name = contestant->spec.name != NULL ? contestant->spec.name : item->name;
        if (catalog_item_solves(item, problem != NULL ? problem->name : NULL) &&
            !name_list_has(names, name)) {
            name_list_add(names, name);
        }
    }
}

// A user's contestant runs whatever --variant says, but naming it leaves out all the rest.
static bool check_glob(const struct name_list *names, const char *glob, struct failure *failure) {
    for (size_t i = 0; i < names->count; i++) {
        if (fnmatch(glob, names->items[i], 0) == 0) {
            return true;
        }
    }
    return name_list_has(names, glob) ||
           fail_unknown_name(failure, "--variant", "variant", glob, names->items, names->count);
}

bool check_variant_names(const struct selection *selection, const struct problem *problem,
                         struct contestant *const *contestants, size_t count,
                         struct failure *failure) {
    struct name_list names = {0};
    for (size_t i = 0; i < count; i++) {
        list_names(contestants[i], problem, &names);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < selection->variants.count; i++) {
        ok = check_glob(&names, selection->variants.items[i], failure);
    }
    const char *baseline = selection->baseline;
    ok = ok &&
         (baseline == NULL || name_list_has(&names, baseline) ||
          strcmp(baseline, reference_program_name(problem)) == 0 ||
          fail_unknown_name(failure, "--baseline", "name", baseline, names.items, names.count));
    free(names.items);
    return ok;
}
