#include "bench/contestants/set.h"

#include "bench/base/build_info.h"
#include "bench/contestants/compile.h"
#include "bench/contestants/kinds.h"
#include "bench/os/files.h"
#include "bench/project/placements.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// What a contestant and its copies borrow.
struct member {
    struct user_problem user; // if it defines one; first, so that `fill` can find the rest
    struct contestant *host;  // the worker that makes that problem's cases
    struct limits limits;     // for its generator and its reference
    struct member *previous;
    struct catalog catalog;
    struct arena *texts;
    struct path path;   // of the executable or the shared object
    struct buffer line; // that runs a program
    struct buffer library_path;
    const char *scratch; // the folder that it was compiled into, if any
    struct placements placements;
};

struct contestant *problem_host_contestant(const struct problem *problem) {
    return ((const struct member *)problem)->host;
}

static bool fill(struct user_problem *self, enum fill_step step, int descriptor, size_t cases,
                 struct buffer *fault, struct failure *failure) {
    struct member *member = (struct member *)self;
    struct attempt attempt;
    bool ok;
// The threads of a hunt share the one worker.
#pragma omp critical(problem_host)
    ok = worker_fill(member->host, step, descriptor, cases, &member->limits, &attempt, failure);
    if (ok && attempt.status != ROW_OK) {
        buffer_puts(fault, attempt.detail);
    }
    return ok;
}

static bool host_problem(const struct contestant_set *set, const struct contestant *contestant,
                         struct member *member, struct failure *failure) {
    user_problem_init(&member->user, member->catalog.description);
    member->user.problem.source = contestant->spec.source;
    member->user.problem.library = member->path.text;
    member->user.memory_limit = set->memory_limit;
    member->user.fill = fill;
    member->limits = (struct limits){set->time_limit, set->memory_limit, NULL};
    member->catalog.problem = &member->user.problem;
    member->host = contestant->type->copy(contestant);
    // Workers are told the path in JSON.
    json_auto_t *path = json_string(member->path.text);
    return path != NULL ||
           fail_with(failure, OUTCOME_BAD_INPUT,
                     "the path of a problem's shared object must be UTF-8: %s", member->path.text);
}

// A name without a slash would be looked up in PATH, or by the dynamic linker.
static bool find_file(const char *what, const char *path, struct path *absolute,
                      struct failure *failure) {
    return (realpath(path, absolute->text) != NULL && access(absolute->text, R_OK) == 0) ||
           fail_with(failure, OUTCOME_BAD_INPUT, "cannot read the %s %s: %s", what, path,
                     strerror(errno));
}

// Makes the folder to compile into. The file of that name there will be moved.
static bool make_scratch(struct contestant_spec *spec, struct member *member, const char *name,
                         struct failure *failure) {
    member->placements.libraries = spec->placements;
    spec->placements = &member->placements;
    member->scratch = folder_create_scratch(failure);
    if (member->scratch == NULL) {
        return false;
    }
    member->path = path_format("%s/%s", member->scratch, name);
    placements_add(spec->placements, member->path.text);
    return true;
}

static bool add_plugin(const struct contestant_set *set, struct contestant_spec *spec,
                       struct member *member, struct contestant **added, struct failure *failure) {
    enum plugin_form form = plugin_form_of(spec->source);
    const char *what = spec->kind == CONTESTANT_PROBLEM ? "problem" : "plugin";
    if (!find_file(what, spec->source, &member->path, failure)) {
        return false;
    }
    if (form == PLUGIN_NONE) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "%s is not a plugin, which ends in .c, .cpp or .so; run a program with "
                         "--cmd",
                         spec->source);
    }
    struct catalog *catalog = &member->catalog;
    AUTO(buffer) notes = {0};
    bool ok = form == PLUGIN_LIBRARY || (make_scratch(spec, member, "plugin.so", failure) &&
                                         plugin_compile(spec, member->path.text, &notes, failure));
    observer_note(set->observer, buffer_text(&notes));
    ok = ok && worker_create(spec, member->path.text, METRIC_TIME, catalog, added, failure);
    // The worker has told of its own build, which is not the plugin's.
    catalog->compiler[0] = catalog->flags[0] = catalog->build_type[0] = '\0';
    return ok && (form == PLUGIN_LIBRARY || plugin_describe_build(spec, catalog, failure)) &&
           (catalog->description == NULL || host_problem(set, *added, member, failure));
}

// One that does not compile is a contestant all the same, so that the others still run.
static bool add_program(const struct contestant_set *set, struct contestant_spec *spec,
                        struct member *member, struct contestant **added, struct failure *failure) {
    AUTO(buffer) notes = {0};
    struct failure own = {0};
    bool ok = make_scratch(spec, member, "program", failure) &&
              command_create(spec, &member->catalog, added, failure);
    if (ok && program_compile(spec, member->scratch, &member->line, &notes, &own)) {
        buffer_puts(&member->line, spec->arguments != NULL ? spec->arguments : "");
        (*added)->spec.line = member->line.data;
        ok = language_of(spec->source) != LANGUAGE_C_OR_CXX ||
             plugin_describe_build(spec, &member->catalog, failure);
    } else if (ok) {
        observer_note(set->observer, buffer_text(&notes));
        (*added)->spec.refusal = program_refusal(buffer_text(&notes), &member->texts);
        ok = own.outcome == OUTCOME_BAD_INPUT || fail_with(failure, own.outcome, "%s", own.message);
    }
    return ok;
}

static bool create(const struct contestant_set *set, struct contestant_spec *spec,
                   struct member *member, struct contestant **added, struct failure *failure) {
    struct path *path = &member->path;
    struct catalog *catalog = &member->catalog;
    switch (spec->kind) {
    case CONTESTANT_BUILD:
        *path = path_of_bench();
        return (spec->source == NULL || find_file("executable", spec->source, path, failure)) &&
               worker_create(spec, path->text, set->metric, catalog, added, failure);
    case CONTESTANT_PEER:
        *path = path_beside_bench("../lib/kernelrace", build_info.module_folder,
                                  "kernelrace-opencv.so");
        if (*path->text == '\0') {
            return fail_with(
                failure, OUTCOME_CANNOT,
                "--peers: this bench was built without OpenCV. Install it (on Debian and "
                "Ubuntu: apt install libopencv-imgproc-dev) and build again");
        }
        return worker_create(spec, path->text, METRIC_TIME, catalog, added, failure);
    case CONTESTANT_PLUGIN:
    case CONTESTANT_PROBLEM:
        return add_plugin(set, spec, member, added, failure);
    case CONTESTANT_GBENCH:
        return find_file("executable", spec->source, path, failure) &&
               gbench_create(spec, path->text, set->filter, set->time_limit, catalog, added,
                             failure);
    case CONTESTANT_SHELL:
        return shell_create(spec, catalog, added, failure);
    default:
        return spec->is_source ? add_program(set, spec, member, added, failure)
                               : command_create(spec, catalog, added, failure);
    }
}

// Passes over NULL, which is what a failed attempt to make one may leave.
static void append(struct contestant_set *set, struct contestant *contestant) {
    set->items =
        array_grow(set->items, &set->capacity, set->count + 1, sizeof(struct contestant *));
    set->items[set->count] = contestant;
    set->count += contestant != NULL;
}

void contestant_set_add_copy(struct contestant_set *set, const struct contestant *original) {
    append(set, original->type->copy(original));
}

bool contestant_set_add(struct contestant_set *set, struct contestant_spec spec,
                        struct failure *failure) {
    struct member *member = xcalloc(1, sizeof *member);
    member->previous = set->last;
    set->last = member;
    if (spec.name == NULL && (spec.kind == CONTESTANT_PLUGIN || spec.kind == CONTESTANT_COMMAND)) {
        spec.name = spec.source;
    }
    spec.source = spec.is_source ? arena_text(&member->texts, spec.source) : spec.source;
    spec.name = spec.name != NULL ? arena_text(&member->texts, spec.name) : NULL;
    spec.library_path = &member->library_path;
    struct contestant *added = NULL;
    bool ok = create(set, &spec, member, &added, failure);
    append(set, added);
    return ok;
}

void contestant_set_free(struct contestant_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        contestant_destroy(set->items[i]);
    }
    for (struct member *member = set->last, *previous; member != NULL; member = previous) {
        previous = member->previous;
        contestant_destroy(member->host);
        user_problem_free(&member->user);
        folder_remove(member->scratch);
        placements_free(&member->placements);
        catalog_free(&member->catalog);
        arena_free(&member->texts);
        buffer_free(&member->library_path);
        buffer_free(&member->line);
        free(member);
    }
    free(set->items);
    *set = (struct contestant_set){0};
}
