#include "bench/engine/gate/sides.h"

#include "bench/contestants/plugin.h"
#include "bench/engine/gate/problem_sides.h"
#include "bench/engine/gate/project_sides.h"
#include "bench/engine/prepare.h"
#include "bench/os/clock.h"
#include "bench/project/revision.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char REVISION_PREFIX[] = "git:";

const char *side_option(enum side side) {
    return side == SIDE_BASE ? "--base" : "--head";
}

static bool is_file(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && !S_ISDIR(facts.st_mode);
}

static bool has_revision_prefix(const char *text) {
    return strncmp(text, REVISION_PREFIX, strlen(REVISION_PREFIX)) == 0;
}

const char *side_revision(const char *text) {
    return text + (has_revision_prefix(text) ? strlen(REVISION_PREFIX) : 0);
}

static bool is_plugin(const char *text) {
    return text != NULL && !has_revision_prefix(text) && plugin_form_of(text) != PLUGIN_NONE;
}

// No revision starts with a slash or a dot.
static bool is_revision(const char *text) {
    return has_revision_prefix(text) || !(is_file(text) || text[0] == '/' || text[0] == '.');
}

bool side_check_executable(const char *option, const char *path, bool may_be_revision,
                           struct failure *failure) {
    if (access(path, F_OK) != 0) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s: %s", option, path, strerror(errno));
    }
    may_be_revision &= strchr(path, '/') == NULL;
    return (is_file(path) && access(path, X_OK) == 0) ||
           fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s is not an executable file%s%s", option,
                     path, may_be_revision ? "; if it is a revision, write git:" : "",
                     may_be_revision ? path : "");
}

// The quick part of preparing a side, so that a mistake in the head does not wait for the base's
// build. It sets the side's path or its commit.
static bool find_side(enum contestant_kind kind, enum side side, const char *text,
                      struct sides *sides, struct failure *failure) {
    const char *option = side_option(side);
    if (text == NULL) {
        return true;
    }
    if (kind == CONTESTANT_BUILD && is_revision(text)) {
        text = side_revision(text);
        return *text == '\0' ? fail_with(failure, OUTCOME_BAD_INPUT,
                                         "%s: git: needs a revision after it", option)
                             : revision_resolve(option, text, &sides->commits[side], failure);
    }
    buffer_puts(&sides->paths[side], text);
    return buffer_check(&sides->paths[side], failure) &&
           (kind == CONTESTANT_PLUGIN ||
            side_check_executable(option, text, kind == CONTESTANT_BUILD, failure));
}

static bool find_kind(const struct gate_request *request, enum contestant_kind *kind,
                      struct failure *failure) {
    bool has_problem_file = request->common.workload->problem_file != NULL;
    *kind = has_problem_file || is_plugin(request->base) ? CONTESTANT_PLUGIN : CONTESTANT_BUILD;
    if (!has_problem_file && is_plugin(request->base) != is_plugin(request->head)) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "--base and --head must both be plugins, or neither; to race a plugin "
                         "against the built-in variants, use bench run --plugin");
    }
    const struct selection *selection = request->common.selection;
    return *kind == CONTESTANT_PLUGIN ||
           (selection->defaults.compiler == NULL && selection->defaults.flags == NULL) ||
           fail_with(failure, OUTCOME_BAD_INPUT,
                     "--cc and --cflags are for sides that are source files");
}

bool sides_add(struct sides *sides, enum side side, struct contestant_spec spec,
               struct failure *failure) {
    bool ok = contestant_set_add(&sides->set, spec, failure);
    sides->of[side] = ok ? sides->set.items[sides->set.count - 1] : NULL;
    return ok;
}

static bool prepare_kernels(const struct gate_request *request, struct sides *sides,
                            struct failure *failure) {
    const struct selection *selection = request->common.selection;
    const char *texts[] = {[SIDE_BASE] = request->base, [SIDE_HEAD] = request->head};
    enum contestant_kind kind;
    bool ok = find_kind(request, &kind, failure);
    for (enum side side = SIDE_BASE; ok && side < SIDE_COUNT; side++) {
        const char *text = texts[side];
        ok = kind == CONTESTANT_PLUGIN && !is_plugin(text)
                 ? find_problem_side(request, side, text != NULL ? side_revision(text) : NULL,
                                     sides, failure)
                 : find_side(kind, side, text, sides, failure);
    }
    for (enum side side = SIDE_BASE; ok && side < SIDE_COUNT; side++) {
        ok = kind != CONTESTANT_BUILD || sides->commits[side].length == 0 ||
             revision_open(sides->commits[side].data, request->common.observer,
                           &sides->builds[side], &sides->paths[side], failure);
    }
    sides->ready_at = clock_seconds();
    struct contestant_set *set = &sides->set;
    ok = ok && (kind != CONTESTANT_BUILD ||
                contestant_set_add(set, (struct contestant_spec){.kind = kind}, failure));
    set->metric = selection->metric;
    for (enum side side = SIDE_BASE; ok && side < SIDE_COUNT; side++) {
        struct contestant_spec spec = {.kind = kind, .source = sides->paths[side].data};
        spec.kind =
            kind == CONTESTANT_PLUGIN && !is_plugin(texts[side]) ? CONTESTANT_PROBLEM : kind;
        if (spec.kind == CONTESTANT_PROBLEM && texts[side] != NULL) {
            spec.root = sides->repository.root;
            spec.tree = sides->builds[side].root;
        }
        ok = sides_add(sides, side, selection_complete(selection, spec), failure);
    }
    ok = ok && (kind != CONTESTANT_PLUGIN || check_problem_sides(request, sides, failure));
    // Either side may have variants that this build has never heard of.
    return ok && (kind != CONTESTANT_BUILD ||
                  check_variant_names(selection, request->common.workload->problem, sides->of,
                                      SIDE_COUNT, failure));
}

bool sides_prepare(const struct gate_request *request, struct sides *sides,
                   struct failure *failure) {
    sides->set =
        (struct contestant_set){request->common.observer, METRIC_TIME, request->filter,
                                .time_limit = request->common.selection->limits.seconds,
                                .memory_limit = request->common.selection->limits.memory_bytes};
    bool is_project =
        request->gbench || request->project.commands || request->project.build != NULL;
    return (is_project ? project_sides_prepare : prepare_kernels)(request, sides, failure);
}

void sides_free(struct sides *sides) {
    contestant_set_free(&sides->set);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        buffer_free(&sides->paths[side]);
        buffer_free(&sides->commits[side]);
        buffer_free(&sides->folders[side]);
        build_close(&sides->builds[side]);
    }
}
