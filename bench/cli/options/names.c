#include "bench/cli/options/internal.h"

#include "bench/base/text.h"
#include "bench/contestants/compile.h"

#include <string.h>

static void add(struct known_names *names, const char *name) {
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], name) == 0) {
            return;
        }
    }
    if (names->count < MAX_KNOWN_NAMES) {
        names->items[names->count++] = name;
    }
}

static void add_from_problem(struct known_names *names, const char *option,
                             const struct problem *problem) {
    if (strcmp(option, "problem") == 0) {
        add(names, problem->name);
    } else if (strcmp(option, "variant") == 0) {
        for (size_t i = 0; i < problem->variants->count; i++) {
            add(names, problem->variants->variants[i].name);
        }
    } else if (strcmp(option, "shape") == 0) {
        for (size_t i = 0; i < shape_count(problem); i++) {
            add(names, shape_at(problem, i).name);
        }
    }
}

struct known_names known_names(const char *option, const struct problem *problem) {
    struct known_names names = {0};
    for (size_t i = 0; i < problem_count; i++) {
        if (problem == NULL || problem == problems[i]) {
            add_from_problem(&names, option, problems[i]);
        }
    }
    if (strcmp(option, "isa") == 0) {
        add(&names, "auto");
        for (kr_isa isa = 0; isa < KR_ISA_COUNT; isa++) {
            add(&names, kr_isa_name(isa));
        }
    }
    if (strcmp(option, "isa") == 0 || strcmp(option, "problem") == 0) {
        add(&names, "all");
    }
    return names;
}

struct phrase known_names_join(const struct known_names *names, const char *separator) {
    struct phrase joined = {0};
    for (size_t i = 0; i < names->count; i++) {
        phrase_add(&joined, "%s%s", i > 0 ? separator : "", names->items[i]);
    }
    return joined;
}

bool find_problem(const char *name, const struct problem **problem, struct failure *failure) {
    *problem = problem_find(name);
    if (*problem != NULL || strcmp(name, "all") == 0) {
        return true;
    }
    if (strpbrk(name, "./") != NULL) {
        return fail_with(
            failure, OUTCOME_BAD_INPUT,
            "--problem: '%s' is no problem's name, and a problem's file ends in .c, .cpp or .so",
            name);
    }
    struct known_names known = known_names("problem", NULL);
    return fail_unknown_name(failure, "--problem", "problem", name, known.items, known.count);
}

bool check_known_names(const char *option, const char *kind, const struct name_list *given,
                       const struct problem *problem, struct failure *failure) {
    struct known_names known = known_names(option + strlen("--"), problem);
    for (size_t i = 0; i < given->count; i++) {
        if (!name_list_has(&(struct name_list){known.items, known.count}, given->items[i])) {
            return fail_unknown_name(failure, option, kind, given->items[i], known.items,
                                     known.count);
        }
    }
    return true;
}

bool may_be_users_problem(const struct options *options) {
    const char *base = options->gate.base;
    return options->workload.problem_file != NULL ||
           (options->workload.problem == NULL && base != NULL &&
            plugin_form_of(base) != PLUGIN_NONE);
}

bool check_names(const struct options *options, struct failure *failure) {
    const struct problem *problem = options->workload.problem;
    // The shapes of a user's problem are known only once its file is loaded.
    return (may_be_users_problem(options) ||
            check_known_names("--shape", "shape", &options->workload.shapes, problem, failure)) &&
           check_known_names("--isa", "instruction set", &options->selection.isas, problem,
                             failure);
}
