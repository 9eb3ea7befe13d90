#include "bench/os/output_file.h"
#include "bench/os/stop.h"
#include "bench/project/copy.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char PURPOSE[] = "check out the revision";

// The place of one of the repository's own files, which a linked worktree shares.
static bool find_own_file(const struct repository *repository, const char *name,
                          char path[PATH_MAX], struct failure *failure) {
    return git_ask(repository, WORDS("rev-parse", "--path-format=absolute", "--git-path", name),
                   path, failure);
}

static bool save_own_file(const struct repository *copy, const char *name, const char *text,
                          struct failure *failure) {
    return output_save(path_format("%s/%s", copy->git_folder, name).text, text, strlen(text),
                       failure);
}

static bool borrow_history(const struct repository *source, const struct repository *copy,
                           struct failure *failure) {
    char path[PATH_MAX];
    struct buffer tags = {0};
    bool ok =
        find_own_file(source, "objects", path, failure) &&
        save_own_file(copy, "objects/info/alternates", path, failure) &&
        git_run((struct git_call){source, .words = WORDS("show-ref", "--tags")}, &tags, failure) &&
        save_own_file(copy, "packed-refs", buffer_text(&tags), failure) &&
        find_own_file(source, "shallow", path, failure) &&
        (access(path, F_OK) != 0 ||
         file_copy(path, path_format("%s/shallow", copy->git_folder).text, true, failure));
    buffer_free(&tags);
    return ok;
}

bool checkout_start(const struct repository *source, const char *commit, const char *folder,
                    bool with_files, struct repository *copy, struct failure *failure) {
    enum { SHA1_DIGITS = 40 };
    const char *format = strlen(commit) == SHA1_DIGITS ? "sha1" : "sha256";
    struct git_call init = {.words =
                                WORDS("init", "--template=", "--object-format", format, folder),
                            .purpose = PURPOSE};
    // The user's repository does the work, since it knows their filters and sparse checkout, and
    // can
    // fetch what a partial clone lacks. `git archive` would leave out what is marked export-ignore,
    // as benchmarks often are.
    struct path index = path_format("%s/.git/index", folder);
    struct git_call fill = {
        source,
        WORDS("read-tree", "--reset", with_files ? "-u" : "-i", "--no-recurse-submodules", commit),
        folder, index.text, .purpose = PURPOSE};
    return git_run(init, NULL, failure) && git_repository_at(folder, copy, failure) &&
           borrow_history(source, copy, failure) && save_own_file(copy, "HEAD", commit, failure) &&
           git_run(fill, NULL, failure);
}

static bool fetch_submodule(const struct repository *source, const struct repository *copy,
                            const char *path, struct failure *failure) {
    // A submodule's address may be relative to that of the repository around it.
    char origin[PATH_MAX];
    bool ok = git_ask(source, WORDS("config", "remote.origin.url"), origin, failure);
    struct path setting =
        path_format("remote.origin.url=%s", *origin != '\0' ? origin : source->root);
    struct path purpose = path_format("fetch the submodule %s", path);
    struct git_call update = {.words = WORDS("-c", setting.text, "submodule", "--quiet", "update",
                                             "--init", "--recursive", "--", path),
                              .folder = copy->root,
                              .purpose = purpose.text};
    return ok && git_run(update, NULL, failure);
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

// A submodule that has since been moved, removed or deinitialised is still kept under its name.
static bool find_stored_submodule(const struct repository *source, const struct repository *copy,
                                  const char *path, struct repository *submodule,
                                  struct failure *failure) {
    char key[PATH_MAX], folder[PATH_MAX] = "";
    bool ok = git_ask(copy,
                      WORDS("config", "--file", ".gitmodules", "--name-only", "-z", "--fixed-value",
                            "--get-regexp", "^submodule\\..*\\.path$", path),
                      key, failure);
    if (ok && key[0] != '\0' && strstr(key, "..") == NULL) {
        *strrchr(key, '.') = '\0';
        ok = find_own_file(source, path_format("modules/%s", strchr(key, '.') + 1).text, folder,
                           failure);
    }
    if (ok && access(folder, F_OK) == 0) {
        memcpy(submodule->git_folder, folder, PATH_MAX);
        memcpy(submodule->root, folder, PATH_MAX);
    }
    return ok;
}

// NOLINTBEGIN(misc-no-recursion): submodules nest, and a commit cannot contain itself
static bool checkout_submodule(const struct repository *source, const struct repository *copy,
                               const char *path, const char *commit,
                               const struct observer *observer, struct failure *failure) {
    char type[PATH_MAX] = "";
    struct path to = path_format("%s/%s", copy->root, path);
    struct repository submodule;
    if (!git_repository_at(path_format("%s/%s", source->root, path).text, &submodule, failure)) {
        return false;
    }
    if (access(to.text, F_OK) != 0) {
        return true; // it lies outside a sparse checkout
    }
    bool is_checked_out = submodule.git_folder[0] != '\0';
    if ((!is_checked_out && !find_stored_submodule(source, copy, path, &submodule, failure)) ||
        (submodule.git_folder[0] != '\0' &&
         !git_ask(&submodule, WORDS("cat-file", "-t", commit), type, failure))) {
        return false;
    }
    if (type[0] != '\0') {
        return checkout_commit(&submodule, commit, to.text, observer, failure);
    }
    return is_checked_out ? fetch_submodule(source, copy, path, failure)
                          : checkout_absent_submodule(source, copy, path, observer, failure);
}

bool checkout_commit(const struct repository *source, const char *commit, const char *folder,
                     const struct observer *observer, struct failure *failure) {
    struct repository copy;
    struct buffer entries = {0};
    struct git_call list = {&copy, WORDS("ls-files", "--stage", "-z"), .purpose = PURPOSE};
    bool ok = checkout_start(source, commit, folder, true, &copy, failure) &&
              git_run(list, &entries, failure);
    for (const char *entry = NULL;
         ok && (entry = argz_next(entries.data, entries.length, entry)) != NULL;) {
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
