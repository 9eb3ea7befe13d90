#include "bench/engine/gate/problem_sides.h"

#include "bench/engine/prepare.h"
#include "bench/problems/recipe.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool find_problem_side(const struct gate_request *request, enum side side, const char *revision,
                       struct sides *sides, struct failure *failure) {
    const char *file = request->common.workload->problem_file,
               *option = side == SIDE_BASE ? "--base" : "--head";
    struct buffer *path = &sides->paths[side];
    if (revision == NULL) {
        buffer_puts(path, file);
        return buffer_check(path, failure);
    }
    struct repository *repository = &sides->repository;
    struct commit_hash commit;
    char absolute[PATH_MAX];
    if (!repository_open(repository, failure) ||
        !repository_resolve(repository, option, revision, &commit, failure)) {
        return false;
    }
    size_t root = strlen(repository->root);
    if (realpath(file, absolute) == NULL || strncmp(absolute, repository->root, root) != 0 ||
        absolute[root] != '/') {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s is outside the repository at %s",
                         option, file, repository->root);
    }
    const struct build_recipe checkout = {"true", .is_self_contained = true};
    if (!build_open(repository, commit.text, &checkout, NULL, &sides->builds[side], failure)) {
        return false;
    }
    buffer_puts(&sides->commits[side], commit.text);
    buffer_printf(path, "%s%s", sides->builds[side].root, absolute + root);
    return buffer_check(&sides->commits[side], failure) && buffer_check(path, failure) &&
           (access(path->data, F_OK) == 0 ||
            fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s has no %s", option, revision,
                      absolute + root + 1));
}

bool check_problem_sides(const struct gate_request *request, const struct sides *sides,
                         struct failure *failure) {
    const struct selection *selection = request->common.selection;
    const struct problem *asked = request->common.workload->problem;
    const struct problem *base = sides->of[SIDE_BASE]->catalog->problem,
                         *head = sides->of[SIDE_HEAD]->catalog->problem;
    if (base == NULL && head == NULL) {
        return selection->variants.count == 0 ||
               fail_with(failure, OUTCOME_BAD_INPUT, "--variant: a plugin has no variants");
    }
    if (base == NULL || head == NULL) {
        return fail_with(
            failure, OUTCOME_BAD_INPUT,
            "%s defines a problem and %s is a plugin; both sides must be the same sort",
            sides->paths[base != NULL ? SIDE_BASE : SIDE_HEAD].data,
            sides->paths[base != NULL ? SIDE_HEAD : SIDE_BASE].data);
    }
    const struct problem *other = strcmp(base->name, head->name) != 0 ? base : asked;
    if (other != NULL && strcmp(other->name, head->name) != 0) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "the head's problem is named '%s', and %s '%s'; a gate needs one problem",
                         head->name, other == base ? "the base's" : "that of --problem",
                         other->name);
    }
    return check_variant_names(selection, head, sides->of, SIDE_COUNT, failure);
}

bool note_other_generator(const struct sides *sides, struct comparison *comparison,
                          struct failure *failure) {
    const struct problem *base = sides->of[SIDE_BASE]->catalog->problem,
                         *head = sides->of[SIDE_HEAD]->catalog->problem;
    return head == NULL ||
           recipe_case_digest(base, head->default_n) == recipe_case_digest(head, head->default_n) ||
           (comparison_note(comparison,
                            "The generator has changed. Both sides ran on the head's cases, which "
                            "means nothing if their layout changed too."),
            true);
}
