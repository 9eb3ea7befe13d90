#include "bench/engine/gate/internal.h"

#include "bench/base/build_info.h"
#include "bench/base/text.h"
#include "bench/contestants/compile.h"
#include "bench/engine/plan.h"
#include "bench/os/machine.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct side_plan {
    enum side side;
    const char *option, *text; // as typed; the text may be NULL
    enum contestant_kind kind;
    bool has_tree;
    const char *file; // to run, if any. In a tree, a relative path starts at the root.
};

static const char *without_git_prefix(const char *text) {
    return strncmp(text, "git:", strlen("git:")) == 0 ? text + strlen("git:") : text;
}

static bool is_plugin(const char *text) {
    return text != NULL && without_git_prefix(text) == text && plugin_form_of(text) != PLUGIN_NONE;
}

// No revision starts with a slash or a dot.
static bool is_revision(const char *text) {
    bool is_file = access(text, F_OK) == 0 && !path_is_folder(text);
    return without_git_prefix(text) != text || !(is_file || text[0] == '/' || text[0] == '.');
}

static bool is_other_project(const struct gate_request *request) {
    return request->gbench || request->project.commands ||
           request->common.selection->contestant_count > 0;
}

static struct side_plan plan_side(const struct gate_request *request, enum side side) {
    const char *text = side == SIDE_BASE ? request->base : request->head;
    struct side_plan plan = {side, side == SIDE_BASE ? "--base" : "--head", text, .file = text};
    if (is_other_project(request)) {
        plan.kind = request->gbench ? CONTESTANT_GBENCH : CONTESTANT_SHELL;
        plan.has_tree = request->project.build != NULL;
        plan.file = !request->gbench ? NULL : plan.has_tree ? request->project.benchmarks : text;
    } else if (is_plugin(text) && request->project.build == NULL) {
        plan.kind = CONTESTANT_PLUGIN;
    } else if (request->common.workload->problem_file != NULL) {
        // A revision's file is compiled in its tree, so that the headers are of the same age.
        plan.kind = CONTESTANT_PROBLEM;
        plan.has_tree = text != NULL || request->project.build != NULL;
        plan.file = request->common.workload->problem_file;
    } else {
        plan.kind = CONTESTANT_BUILD;
        plan.has_tree = text != NULL && is_revision(text);
        plan.file = plan.has_tree ? "build/bin/bench" : text;
    }
    return plan;
}

static bool check_executable(const char *option, const char *path, bool may_be_revision,
                             struct failure *failure) {
    if (access(path, F_OK) != 0) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s: %s", option, path, strerror(errno));
    }
    may_be_revision &= strchr(path, '/') == NULL;
    return program_is_at(path) ||
           fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s is not an executable file%s%s", option,
                     path, may_be_revision ? "; if it is a revision, write git:" : "",
                     may_be_revision ? path : "");
}

static bool find_commit(const struct side_plan *plan, struct sides *sides,
                        struct failure *failure) {
    const char *option = plan->option;
    const char *revision = plan->text != NULL ? without_git_prefix(plan->text) : "HEAD";
    struct commit_hash *commit = &sides->commits[plan->side];
    if (plan->kind != CONTESTANT_BUILD) {
        return repository_open(&sides->repository, failure) &&
               repository_resolve(&sides->repository, option, revision, commit, failure);
    }
    // A side of kernelrace could have been a file too, so its errors say that it is neither.
    struct failure own = {0};
    if (*revision == '\0') {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s: git: needs a revision after it", option);
    }
    if (!repository_open(&sides->repository, &own)) {
        return fail_with(failure, own.outcome,
                         "%s: '%s' is not a file, so it needs a kernelrace checkout: %s", option,
                         revision, own.message);
    }
    if (!repository_resolve(&sides->repository, option, revision, commit, &own)) {
        return own.outcome == OUTCOME_BAD_INPUT
                   ? fail_with(failure, own.outcome,
                               "%s: '%s' is neither a file nor a revision of this checkout", option,
                               revision)
                   : fail_with(failure, own.outcome, "'%s' is not a file. %s", revision,
                               own.message);
    }
    return repository_has_file(&sides->repository, commit->text, "kernels/include/kernelrace.h") ||
           fail_with(failure, OUTCOME_BAD_INPUT,
                     "%s: '%s' is not a revision of kernelrace; for another project, add --build "
                     "with --cmd or --gbench",
                     option, revision);
}

// The quick part, so that a mistake in the head does not wait for the base's build.
static bool find_side(const struct side_plan *plan, struct sides *sides, struct failure *failure) {
    const bool is_gbench = plan->kind == CONTESTANT_GBENCH;
    if (!plan->has_tree) {
        return plan->file == NULL || !(is_gbench || plan->kind == CONTESTANT_BUILD) ||
               check_executable(is_gbench ? "--gbench" : plan->option, plan->file, !is_gbench,
                                failure);
    }
    return find_commit(plan, sides, failure);
}

// A branch as the base means the commit where the head left it, since its later commits are no part
// of the change.
static bool find_fork(const struct gate_request *request, const struct side_plan plans[SIDE_COUNT],
                      struct sides *sides, struct failure *failure) {
    struct commit_hash *base = &sides->commits[SIDE_BASE], tip = *base;
    bool is_revision = plans[SIDE_HEAD].has_tree && request->head != NULL;
    bool ok =
        repository_find_fork(&sides->repository, without_git_prefix(request->base),
                             is_revision ? sides->commits[SIDE_HEAD].text : NULL, base, failure);
    if (ok && strcmp(base->text, tip.text) != 0) {
        sides->comparison->base_name =
            arena_printf(&sides->comparison->arena, "%s where the head left it (%.7s)",
                         request->base, base->text);
    }
    return ok;
}

// With this executable's compilers, flags and libraries.
static void write_kernelrace_build(struct buffer *command) {
    buffer_printf(command,
                  "unset CMAKE_GENERATOR CMAKE_GENERATOR_PLATFORM CMAKE_GENERATOR_TOOLSET\n"
                  "cmake -S . -B build -DKR_BUILD_TESTS=OFF%s%s",
                  program_exists("ninja") ? " -G Ninja" : "",
                  program_exists("ccache")
                      ? " -DCMAKE_C_COMPILER_LAUNCHER=ccache -DCMAKE_CXX_COMPILER_LAUNCHER=ccache"
                      : "");
    for (const char *const *word = build_info.cmake_arguments; *word != NULL; word++) {
        buffer_putc(command, ' ');
        escape_shell(command, *word);
    }
    buffer_puts(command, " && cmake --build build --target bench --parallel \"$(nproc)\"");
}

static bool build_sides(const struct gate_request *request,
                        const struct side_plan plans[SIDE_COUNT], struct sides *sides,
                        struct failure *failure) {
    AUTO(buffer) own = {0};
    if (plans[SIDE_BASE].kind == CONTESTANT_BUILD) {
        write_kernelrace_build(&own);
    }
    struct build_request build = {&sides->repository,
                                  .command = own.length > 0 ? own.data : request->project.build,
                                  .is_bench = own.length > 0, .observer = request->common.observer};
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        build.is_wanted[side] = plans[side].has_tree;
        build.commits[side] = plans[side].text != NULL ? sides->commits[side].text : NULL;
    }
    clock_gettime(CLOCK_REALTIME, &sides->build_start);
    bool ok = builds_make(&build, sides->builds, failure);
    clock_gettime(CLOCK_REALTIME, &sides->build_end);
    return ok;
}

// With a `tree`, a relative path starts there, and one into the user's own tree, however it gets
// there, means the same place in that one.
static struct path place(const struct sides *sides, const char *tree, const char *path) {
    if (tree != NULL && path[0] != '/') {
        return path_format("%s/%s", tree, path);
    }
    const char *root = sides->repository.root.text;
    struct path real = path_real(path);
    const char *rest =
        tree == NULL ? NULL : path_within(root, path_within(root, path) ? path : real.text);
    return rest != NULL ? path_format("%s%s", tree, rest) : path_format("%s", path);
}

// Sets how another project's commands or benchmarks run.
static bool describe_program(const struct gate_request *request, const struct side_plan *plan,
                             struct sides *sides, struct failure *failure) {
    const struct project_request *project = &request->project;
    const struct selection *selection = request->common.selection;
    const char *asked = project->folder != NULL ? project->folder : ".";
    // The head's copy lacks what git ignores and the build does not make, such as data.
    bool is_copied =
        plan->has_tree && (asked[0] != '/' ||
                           path_is_folder(place(sides, sides->builds[SIDE_HEAD].root, asked).text));
    sides->folders[plan->side] =
        place(sides, is_copied ? sides->builds[plan->side].root : NULL, asked);
    const char *folder = sides->folders[plan->side].text;
    struct program_spec *program = &sides->programs[plan->side];
    *program = (struct program_spec){.folder = strcmp(folder, ".") != 0 ? folder : NULL,
                                     .arguments = project->arguments.items,
                                     .argument_count = project->arguments.count,
                                     .commands = selection->contestants,
                                     .command_count = selection->contestant_count,
                                     .prepare = project->prepare,
                                     .figure = project->figure,
                                     .figure_is_rate = project->higher_is_better,
                                     .is_untimed = selection->metric != METRIC_TIME};
    if (project->commands) {
        // One name makes them one row, and one way of starting them keeps it fair.
        sides->commands[plan->side] =
            (struct contestant_spec){.source = plan->text, .name = request->head};
        program->commands = &sides->commands[plan->side];
        program->command_count = 1;
        program->needs_shell = !shell_is_simple(request->base) || !shell_is_simple(request->head);
    }
    return path_is_folder(folder) ||
           fail_with(failure, OUTCOME_BAD_INPUT, "--cwd: %s is not a folder", folder);
}

// With --build, what changes is a library. So a side that lacks the problem's file borrows the
// head's, or else the user's, through a link beside its own headers.
static bool place_problem(const struct side_plan *plan, struct sides *sides, bool *is_lent,
                          struct failure *failure) {
    const char *root = sides->repository.root.text;
    struct path *path = &sides->paths[plan->side], users = path_real(plan->file);
    char *rest = path_into(root, plan->file);
    if (rest == NULL) {
        *path = users.text[0] != '\0' ? users : path_format("%s", plan->file);
        return sides->is_built ||
               fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s is outside the repository at %s",
                         plan->option, plan->file, root);
    }
    *path = path_format("%s%s", sides->builds[plan->side].root, rest);
    struct path heads = path_real(path_format("%s%s", sides->builds[SIDE_HEAD].root, rest).text);
    const char *lent = heads.text[0] != '\0' ? heads.text : users.text;
    bool has_own = access(path->text, F_OK) == 0;
    // A shared object has no headers, and would be the same code on both sides.
    *is_lent = !has_own && sides->is_built && plugin_form_of(rest) != PLUGIN_LIBRARY &&
               *lent != '\0' && folder_create(path_parent(path->text).text, failure) &&
               symlink(lent, path->text) == 0;
    bool ok = has_own || *is_lent ||
              fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s has no %s%s", plan->option,
                        plan->text != NULL ? without_git_prefix(plan->text) : "the working tree",
                        rest + (*rest != '\0'),
                        sides->is_built ? "" : "; with --build, the head's would serve both sides");
    free(rest);
    return ok;
}

static bool add_side(const struct gate_request *request, const struct side_plan *plan,
                     struct sides *sides, struct failure *failure) {
    struct build *build = &sides->builds[plan->side];
    struct path *path = &sides->paths[plan->side];
    bool is_lent = false;
    if (plan->has_tree && plan->kind == CONTESTANT_PROBLEM) {
        if (!place_problem(plan, sides, &is_lent, failure)) {
            return false;
        }
    } else if (plan->file != NULL) {
        *path = place(sides, plan->has_tree ? build->root : NULL, plan->file);
    }
    struct contestant_spec spec = {.kind = plan->kind,
                                   .source = plan->file != NULL ? path->text : NULL,
                                   .trace = &sides->traces[plan->side],
                                   .placements = sides->is_built ? &build->placements : NULL};
    if (is_other_project(request)) {
        spec.program = &sides->programs[plan->side];
        if (!describe_program(request, plan, sides, failure)) {
            return false;
        }
    }
    if (plan->has_tree && plan->kind == CONTESTANT_GBENCH && !program_is_at(path->text)) {
        build->is_broken = true;
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "--gbench: the %s's build has made no executable %s in %s",
                         plan->side == SIDE_BASE ? "base" : "head", plan->file, build->root);
    }
    if (plan->has_tree && plan->kind == CONTESTANT_PROBLEM) {
        spec.root = sides->repository.root.text;
        spec.tree = build->root;
        spec.is_built = sides->is_built;
    }
    bool is_added = contestant_set_add(
        &sides->set, selection_complete(request->common.selection, spec), failure);
    if (is_lent) {
        unlink(path->text); // the copy may serve again, against another head
    }
    if (is_added) {
        sides->of[plan->side] = sides->set.items[sides->set.count - 1];
        return true;
    }
    // A base that crashes leaves nothing to compare with, but is no fault of the head's.
    if (spec.program != NULL && plan->side == SIDE_BASE && failure->outcome == OUTCOME_WRONG) {
        failure->outcome = OUTCOME_CANNOT;
    }
    return false;
}

// Refuses source files unless they define the same problem, or both are plugins.
static bool check_problems(const struct gate_request *request, const struct sides *sides,
                           struct failure *failure) {
    const struct selection *selection = request->common.selection;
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
            sides->paths[base != NULL ? SIDE_BASE : SIDE_HEAD].text,
            sides->paths[base != NULL ? SIDE_HEAD : SIDE_BASE].text);
    }
    const struct problem *other =
        strcmp(base->name, head->name) != 0 ? base : request->common.workload->problem;
    if (other != NULL && strcmp(other->name, head->name) != 0) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "the head's problem is named '%s', and %s '%s'; a gate needs one problem",
                         head->name, other == base ? "the base's" : "that of --problem",
                         other->name);
    }
    return check_variant_names(selection, head, sides->of, SIDE_COUNT, failure);
}

bool sides_prepare(const struct gate_request *request, struct sides *sides,
                   struct failure *failure) {
    const struct selection *selection = request->common.selection;
    struct side_plan plans[] = {plan_side(request, SIDE_BASE), plan_side(request, SIDE_HEAD)};
    sides->builds = request->builds;
    sides->is_built = request->project.build != NULL;
    sides->builds_nothing = sides->is_built && strcmp(request->project.build, "true") == 0;
    sides->runs_in_copies = sides->is_built && is_other_project(request);
    const bool are_benches = plans[SIDE_BASE].kind == CONTESTANT_BUILD;
    if (are_benches != (plans[SIDE_HEAD].kind == CONTESTANT_BUILD)) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "--base and --head must both be plugins, or neither; to race a plugin "
                         "against the built-in variants, use bench run --plugin");
    }
    if (are_benches && selection_compiles(selection)) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "--cc, --cflags and --ldflags are for sides that are source files");
    }
    bool ok = find_side(&plans[SIDE_BASE], sides, failure) &&
              find_side(&plans[SIDE_HEAD], sides, failure) &&
              (!plans[SIDE_BASE].has_tree || find_fork(request, plans, sides, failure)) &&
              build_sides(request, plans, sides, failure);
    sides->ready_at = clock_seconds();
    sides->set = (struct contestant_set){request->common.observer, METRIC_TIME, request->filter,
                                         .time_limit = selection->limits.seconds,
                                         .memory_limit = selection->limits.memory_bytes};
    const struct contestant_spec this_build = {.kind = CONTESTANT_BUILD};
    ok = ok && (!are_benches || contestant_set_add(&sides->set, this_build, failure));
    sides->set.metric = selection->metric;
    ok = ok && add_side(request, &plans[SIDE_BASE], sides, failure) &&
         add_side(request, &plans[SIDE_HEAD], sides, failure);
    if (!ok || is_other_project(request)) {
        return ok;
    }
    // Either side may have variants that this build has never heard of.
    return are_benches ? check_variant_names(selection, request->common.workload->problem,
                                             sides->of, SIDE_COUNT, failure)
                       : check_problems(request, sides, failure) &&
                             own_code_check(sides, sides->traces, true, &(bool){0}, failure);
}

void sides_free(struct sides *sides) {
    contestant_set_free(&sides->set);
    trace_free(&sides->traces[SIDE_BASE]);
    trace_free(&sides->traces[SIDE_HEAD]);
}
