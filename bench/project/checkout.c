#include "bench/project/checkout.h"

#include "bench/os/files.h"
#include "bench/os/output_file.h"
#include "bench/os/stop.h"
#include "bench/project/git.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char PURPOSE[] = "check out the revision";

static bool run(const struct repository *repository, const char *const *words,
                struct buffer *output, struct failure *failure) {
    return git_run((struct git_call){.repository = repository, .words = words, .purpose = PURPOSE},
                   output, failure);
}

// Appends the place of one of the repository's own files, which a linked worktree shares.
static bool find_own_file(const struct repository *repository, const char *name,
                          struct buffer *path, struct failure *failure) {
    return run(repository, WORDS("rev-parse", "--path-format=absolute", "--git-path", name), path,
               failure);
}

static bool save_own_file(const struct repository *copy, const char *name, const char *text,
                          struct failure *failure) {
    char path[PATH_MAX];
    return path_join(path, copy->git_folder, name, failure) &&
           output_save(path, text, strlen(text), failure);
}

static bool borrow_history(const struct repository *source, const struct repository *copy,
                           struct failure *failure) {
    struct buffer objects = {0}, tags = {0}, shallow = {0}, boundary = {0};
    bool ok = find_own_file(source, "objects", &objects, failure) &&
              save_own_file(copy, "objects/info/alternates", buffer_text(&objects), failure) &&
              git_run((struct git_call){.repository = source,
                                        .words = WORDS("show-ref", "--tags"),
                                        .is_verbatim = true},
                      &tags, failure) &&
              save_own_file(copy, "packed-refs", buffer_text(&tags), failure) &&
              find_own_file(source, "shallow", &shallow, failure);
    if (ok && access(buffer_text(&shallow), F_OK) == 0) {
        ok = file_read(buffer_text(&shallow), UINT32_MAX, &boundary, failure) &&
             save_own_file(copy, "shallow", buffer_text(&boundary), failure);
    }
    buffer_free(&objects);
    buffer_free(&tags);
    buffer_free(&shallow);
    buffer_free(&boundary);
    return ok;
}

// The user's repository does the work, since it knows their filters and can fetch what a partial
// clone lacks, but on the copy's index and files.
static bool run_on_copy(const struct repository *source, const struct repository *copy,
                        const char *const *words, struct failure *failure) {
    char index[PATH_MAX];
    return path_join(index, copy->git_folder, "index", failure) &&
           git_run((struct git_call){.repository = source,
                                     .words = words,
                                     .folder = copy->root,
                                     .index = index,
                                     .purpose = PURPOSE},
                   NULL, failure);
}

bool checkout_start(const struct repository *source, const char *commit, const char *folder,
                    struct repository *copy, struct failure *failure) {
    enum { SHA1_DIGITS = 40 };
    const char *format = strlen(commit) == SHA1_DIGITS ? "sha1" : "sha256";
    struct git_call init = {.words =
                                WORDS("init", "--template=", "--object-format", format, folder),
                            .purpose = PURPOSE};
    return git_run(init, NULL, failure) && git_repository_at(folder, copy, failure) &&
           borrow_history(source, copy, failure) && save_own_file(copy, "HEAD", commit, failure) &&
           run_on_copy(source, copy,
                       WORDS("-c", "core.sparseCheckout=false", "read-tree",
                             "--no-recurse-submodules", commit),
                       failure);
}

static bool fetch_submodule(const struct repository *source, const struct repository *copy,
                            const char *path, struct failure *failure) {
    // A submodule's address may be relative to that of the repository around it.
    struct buffer origin = {0}, setting = {0};
    struct git_call ask = {.repository = source, .words = WORDS("config", "remote.origin.url")};
    bool ok = git_run(ask, &origin, failure);
    buffer_printf(&setting, "remote.origin.url=%s", origin.length > 0 ? origin.data : source->root);
    char purpose[256];
    snprintf(purpose, sizeof purpose, "fetch the submodule %s", path);
    struct git_call update = {.words = WORDS("-c", buffer_text(&setting), "submodule", "--quiet",
                                             "update", "--init", "--recursive", "--", path),
                              .folder = copy->root,
                              .purpose = purpose};
    ok = ok && buffer_check(&setting, failure) && git_run(update, NULL, failure);
    buffer_free(&origin);
    buffer_free(&setting);
    return ok;
}

bool checkout_absent_submodule(const struct repository *source, const struct repository *copy,
                               const char *path, const struct observer *observer,
                               struct failure *failure) {
    // The user builds without it, so the sides may too.
    struct failure cause = {0};
    if (!fetch_submodule(source, copy, path, &cause) && stop_check(failure)) {
        observer_note(observer, cause.message);
    }
    return stop_check(failure);
}

static bool has_commit(const struct repository *repository, const char *commit, bool *found,
                       struct failure *failure) {
    struct buffer type = {0};
    struct git_call call = {.repository = repository, .words = WORDS("cat-file", "-t", commit)};
    bool ok = git_run(call, &type, failure);
    *found = type.length > 0;
    buffer_free(&type);
    return ok;
}

// A submodule that has since been moved, removed or deinitialised is still kept under its name.
static bool find_stored_submodule(const struct repository *source, const struct repository *copy,
                                  const char *path, struct repository *submodule,
                                  struct failure *failure) {
    struct buffer keys = {0}, name = {0}, folder = {0};
    struct git_call call = {.repository = copy,
                            .words = WORDS("config", "--file", ".gitmodules", "--name-only", "-z",
                                           "--fixed-value", "--get-regexp",
                                           "^submodule\\..*\\.path$", path)};
    bool ok = git_run(call, &keys, failure);
    if (ok && keys.length > 0 && strstr(keys.data, "..") == NULL) {
        const char *start = strchr(keys.data, '.') + 1;
        buffer_printf(&name, "modules/%.*s", (int)(strrchr(start, '.') - start), start);
        ok = buffer_check(&name, failure) && find_own_file(source, name.data, &folder, failure);
    }
    if (ok && access(buffer_text(&folder), F_OK) == 0) {
        snprintf(submodule->git_folder, sizeof submodule->git_folder, "%s", folder.data);
        snprintf(submodule->root, sizeof submodule->root, "%s", folder.data);
    }
    buffer_free(&keys);
    buffer_free(&name);
    buffer_free(&folder);
    return ok;
}

// NOLINTBEGIN(misc-no-recursion): submodules nest, and a commit cannot contain itself
static bool checkout_submodule(const struct repository *source, const struct repository *copy,
                               const char *path, const char *commit,
                               const struct observer *observer, struct failure *failure) {
    char from[PATH_MAX], to[PATH_MAX];
    struct repository submodule;
    if (!path_join(from, source->root, path, failure) ||
        !path_join(to, copy->root, path, failure) ||
        !git_repository_at(from, &submodule, failure)) {
        return false;
    }
    bool is_checked_out = submodule.git_folder[0] != '\0', is_here = false;
    if ((!is_checked_out && !find_stored_submodule(source, copy, path, &submodule, failure)) ||
        (submodule.git_folder[0] != '\0' && !has_commit(&submodule, commit, &is_here, failure))) {
        return false;
    }
    if (is_here) {
        return checkout_commit(&submodule, commit, to, observer, failure);
    }
    return is_checked_out ? fetch_submodule(source, copy, path, failure)
                          : checkout_absent_submodule(source, copy, path, observer, failure);
}

bool checkout_commit(const struct repository *source, const char *commit, const char *folder,
                     const struct observer *observer, struct failure *failure) {
    struct repository copy;
    struct buffer entries = {0};
    // `git archive` would leave out what is marked export-ignore, as benchmarks often are.
    bool ok = checkout_start(source, commit, folder, &copy, failure) &&
              run_on_copy(source, &copy, WORDS("checkout-index", "--all", "--index"), failure) &&
              run(&copy, WORDS("ls-files", "--stage", "-z"), &entries, failure);
    for (const char *entry = NULL; ok && (entry = git_next_entry(&entries, entry)) != NULL;) {
        struct commit_hash pinned;
        if (sscanf(entry, "160000 %64s", pinned.text) == 1) {
            ok = checkout_submodule(source, &copy, strchr(entry, '\t') + 1, pinned.text, observer,
                                    failure);
        }
    }
    buffer_free(&entries);
    return ok;
}
// NOLINTEND(misc-no-recursion)
