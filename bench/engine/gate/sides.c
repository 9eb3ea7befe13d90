#include "bench/engine/gate/sides.h"

#include "bench/base/suggest.h"
#include "bench/contestants/worker.h"
#include "bench/project/revision.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char REVISION_PREFIX[] = "git:";
static const char *const option_names[] = {[SIDE_BASE] = "--base", [SIDE_HEAD] = "--head"};

enum side_kind { THIS_EXECUTABLE, EXECUTABLE, REVISION, PLUGIN };

static bool is_file(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && !S_ISDIR(facts.st_mode);
}

static bool has_revision_prefix(const char *text) {
    return strncmp(text, REVISION_PREFIX, strlen(REVISION_PREFIX)) == 0;
}

static enum side_kind side_kind(const char *text) {
    if (text == NULL) {
        return THIS_EXECUTABLE;
    }
    if (has_revision_prefix(text)) {
        return REVISION;
    }
    if (guest_is_plugin_path(text)) {
        return PLUGIN;
    }
    // No revision starts with either character.
    return is_file(text) || text[0] == '/' || text[0] == '.' ? EXECUTABLE : REVISION;
}

bool side_executable(const char *option, const char *path, struct buffer *absolute,
                     struct failure *failure) {
    char *resolved = realpath(path, NULL);
    if (resolved == NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s: %s", option, path, strerror(errno));
    }
    buffer_puts(absolute, resolved);
    free(resolved);
    if (!is_file(path) || access(path, X_OK) != 0) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s is not an executable file", option,
                         path);
    }
    return buffer_check(absolute, failure);
}

static bool prepare_plugin(const struct gate_request *request, const char *text,
                           struct prepared_guest *plugin, struct failure *failure) {
    struct guest guest = {.kind = GUEST_PLUGIN, .source = text};
    struct buffer notes = {0};
    bool ok = guest_prepare(&guest, plugin, &notes, failure);
    if (notes.length > 0) {
        observer_note(request->observer, buffer_text(&notes));
    }
    buffer_free(&notes);
    return ok;
}

// The quick part of preparing a side, so that a mistake in the head does not wait for the base's
// build. `found` gets an executable's path or a commit's name.
static bool find_side(const struct gate_request *request, enum side side, const char *text,
                      struct sides *sides, struct buffer *found, struct failure *failure) {
    switch (side_kind(text)) {
    case EXECUTABLE:
        if (is_file(text) && access(text, X_OK) != 0 && strchr(text, '/') == NULL) {
            return fail_with(failure, OUTCOME_BAD_INPUT,
                             "%s: %s is not an executable file; if it is a revision, write git:%s",
                             option_names[side], text, text);
        }
        return side_executable(option_names[side], text, found, failure);
    case REVISION:
        text += has_revision_prefix(text) ? strlen(REVISION_PREFIX) : 0;
        if (*text == '\0') {
            return fail_with(failure, OUTCOME_BAD_INPUT, "%s: git: needs a revision after it",
                             option_names[side]);
        }
        return revision_resolve(option_names[side], text, found, failure);
    case PLUGIN:
        return prepare_plugin(request, text, &sides->plugins[side], failure);
    default:
        return true;
    }
}

static bool create_worker(const struct gate_request *request, enum side side, const char *text,
                          const char *found, struct sides *sides, struct failure *failure) {
    struct worker_options options = {.metric = request->selection->metric};
    struct buffer built = {0};
    enum side_kind kind = side_kind(text);
    bool ok = kind != REVISION || revision_build(found, request->observer, &built, failure);
    if (kind == PLUGIN) {
        options.plugin = buffer_text(&sides->plugins[side].library);
        options.source = text;
    } else if (kind != THIS_EXECUTABLE) {
        options.executable = kind == REVISION ? buffer_text(&built) : found;
    }
    ok = ok && worker_create(&options, &sides->workers[side], failure);
    buffer_free(&built);
    if (!ok) {
        return false;
    }
    struct contestant *worker = sides->workers[side];
    ok = worker->type->open(worker, failure);
    worker->type->close(worker);
    sides->offers[side] = worker_offer(worker);
    return ok;
}

static bool any_matches(const char *pattern, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (fnmatch(pattern, names[i], 0) == 0) {
            return true;
        }
    }
    return false;
}

// Either side may have variants that this build has never heard of.
static bool check_variants(const struct gate_request *request, const struct sides *sides,
                           struct failure *failure) {
    const struct problem *problem = request->workload->problem;
    const char **known = calloc(
        sides->offers[SIDE_BASE]->count + sides->offers[SIDE_HEAD]->count + 1, sizeof *known);
    if (known == NULL) {
        return fail_out_of_memory(failure);
    }
    size_t count = 0;
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < sides->offers[side]->count; i++) {
            const struct offered_variant *variant = &sides->offers[side]->variants[i];
            if ((problem == NULL || strcmp(variant->problem, problem->name) == 0) &&
                !any_matches(variant->name, known, count)) {
                known[count++] = variant->name;
            }
        }
    }
    const struct name_list *patterns = &request->selection->variants;
    bool ok = true;
    for (size_t i = 0; ok && i < patterns->count; i++) {
        ok = any_matches(patterns->items[i], known, count) ||
             fail_unknown_name(failure, "--variant", "variant", patterns->items[i], known, count);
    }
    free(known);
    return ok;
}

bool sides_prepare(const struct gate_request *request, struct sides *sides,
                   struct failure *failure) {
    const char *texts[] = {[SIDE_BASE] = request->base, [SIDE_HEAD] = request->head};
    sides->are_plugins = side_kind(request->base) == PLUGIN;
    if (sides->are_plugins != (side_kind(request->head) == PLUGIN)) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "--base and --head must both be plugins, or neither; to race a plugin "
                         "against the built-in variants, use bench run --plugin");
    }
    if (sides->are_plugins && request->selection->variants.count > 0) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "--variant: a plugin has no variants");
    }
    struct buffer found[SIDE_COUNT] = {{0}, {0}};
    bool ok = true;
    for (enum side side = SIDE_BASE; ok && side < SIDE_COUNT; side++) {
        ok = find_side(request, side, texts[side], sides, &found[side], failure);
    }
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        ok = ok &&
             create_worker(request, side, texts[side], buffer_text(&found[side]), sides, failure);
        buffer_free(&found[side]);
    }
    return ok && check_variants(request, sides, failure);
}

void sides_free(struct sides *sides) {
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        if (sides->workers[side] != NULL) {
            sides->workers[side]->type->destroy(sides->workers[side]);
        }
        guest_release(&sides->plugins[side]);
    }
    *sides = (struct sides){0};
}
