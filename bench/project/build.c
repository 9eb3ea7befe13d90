#include "bench/project/build.h"

#include "bench/os/files.h"
#include "bench/project/build_key.h"
#include "bench/project/checkout.h"
#include "bench/project/git.h"
#include "bench/project/working_tree.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

enum { LOG_LIMIT = 256 << 20, LOG_SHOWN = 1400 };

struct order {
    const struct repository *repository;
    const char *commit; // NULL for the working tree
    uint64_t tree_digest;
    const char *command;
    const struct observer *observer;
    char name[32]; // for messages
};

// In a parallel build the first error may be far from the end.
static void excerpt_log(const struct buffer *log, struct buffer *text) {
    const char *start = buffer_text(log), *end = start + log->length;
    const char *from = log->length > LOG_SHOWN ? end - LOG_SHOWN : start;
    const char *error = memmem(start, log->length, "error:", strlen("error:"));
    if (error != NULL && error < from) {
        for (from = error; from > start && from[-1] != '\n' && error - from < LOG_SHOWN / 4;) {
            from--;
        }
    }
    int length = end - from < LOG_SHOWN ? (int)(end - from) : LOG_SHOWN;
    bool is_cut = from + length < end;
    length -= length > 0 && from[length - 1] == '\n';
    buffer_printf(text, "%s%.*s%s", from > start ? "...\n" : "", length, from,
                  is_cut ? "\n..." : "");
}

static bool fail_broken(const struct order *order, const struct process_result *result,
                        const char *log_path, struct failure *failure) {
    struct buffer log = {0}, text = {0};
    process_describe(result, &text);
    buffer_printf(&text, "; its log is %s\n", log_path);
    if (file_read(log_path, LOG_LIMIT, &log, &(struct failure){0})) {
        excerpt_log(&log, &text);
    }
    fail_with(failure, OUTCOME_CANNOT, "could not build %s: the command %s", order->name,
              buffer_text(&text));
    buffer_free(&log);
    buffer_free(&text);
    return false;
}

static bool run_command(const struct order *order, struct build *build, struct failure *failure) {
    char log[PATH_MAX];
    if (!path_join(log, build->entry.folder, "build.log", failure)) {
        return false;
    }
    struct process_spec spec = {
        .argv = WORDS("/bin/sh", "-c", "exec /bin/sh -c \"$1\" >\"$2\" 2>&1", "sh", order->command,
                      log),
        // A git hook or a make that started bench must not steer this build.
        .environment = WORDS(GIT_HOOK_VARIABLES, "MAKEFLAGS", "MFLAGS", "MAKELEVEL"),
        .folder = build->root,
        .private_tmpdir = true};
    struct process_result result;
    bool ok = process_run(&spec, NULL, &result, failure);
    if (ok && !process_succeeded(&result)) {
        build->is_broken = true;
        ok = fail_broken(order, &result, log, failure);
    }
    process_result_free(&result);
    return ok;
}

static bool write_sources(const struct order *order, const char *root, struct failure *failure) {
    if (order->commit != NULL) {
        return checkout_commit(order->repository, order->commit, root, order->observer, failure);
    }
    uint64_t copied = 0;
    return working_tree_read(order->repository, root, order->observer, &copied, failure) &&
           (copied == order->tree_digest ||
            fail_with(failure, OUTCOME_CANNOT,
                      "the working tree changed while it was being copied; try again"));
}

static bool build_afresh(const struct order *order, struct build *build, struct failure *failure) {
    char note[128];
    snprintf(note, sizeof note, "building %s; later runs reuse it", order->name);
    observer_note(order->observer, note);
    folder_remove(build->root); // of a build that was killed
    if (access(build->root, F_OK) == 0) {
        return fail_with(failure, OUTCOME_CANNOT, "cannot remove the unfinished build %s",
                         build->root);
    }
    bool ok = write_sources(order, build->root, failure) && run_command(order, build, failure) &&
              cache_mark_filled(&build->entry, failure);
    if (!ok) {
        folder_remove(build->root);
    }
    cache_trim(CACHE_MOST_BUILDS, (uint64_t)CACHE_MOST_GIB << 30);
    return ok;
}

bool build_open(const struct repository *repository, const char *commit,
                const struct build_recipe *recipe, const struct observer *observer,
                struct build *build, struct failure *failure) {
    struct order order = {repository, commit, 0, recipe->command, observer, "the working tree"};
    *build = (struct build){0};
    if (commit != NULL) {
        snprintf(order.name, sizeof order.name, "%.12s", commit);
        order.tree_digest = XXH3_64bits(commit, strlen(commit));
    } else if (!working_tree_read(repository, NULL, NULL, &order.tree_digest, failure)) {
        return false;
    }
    uint64_t key;
    int lock;
    if (!build_key(repository, recipe, &key, failure) ||
        !cache_open(key ^ order.tree_digest, recipe->is_self_contained, &build->entry, failure) ||
        !path_join(build->root, build->entry.folder, "tree", failure) ||
        !cache_lock_for_filling(&build->entry, &lock, failure)) {
        return false;
    }
    bool ok = cache_is_filled(&build->entry) || build_afresh(&order, build, failure);
    close(lock);
    return ok;
}

void build_close(struct build *build) {
    cache_close(&build->entry);
}
