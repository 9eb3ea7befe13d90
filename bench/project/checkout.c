#include "bench/os/output_file.h"
#include "bench/os/stop.h"
#include "bench/project/copy.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char PURPOSE[] = "check out the revision";

// The place of one of the repository's own files, which a linked worktree shares.
static struct path own_file(const struct repository *repository, const char *name,
                            struct failure *failure) {
    return git_ask(repository, WORDS("rev-parse", "--path-format=absolute", "--git-path", name),
                   failure);
}

static bool save_own_file(const struct repository *copy, const char *name, const char *text,
                          struct failure *failure) {
    return output_save(path_format("%s/%s", copy->git_folder.text, name).text, text, strlen(text),
                       failure);
}

static bool borrow_history(const struct repository *source, const struct repository *copy,
                           struct failure *failure) {
    struct path objects = own_file(source, "objects", failure);
    struct path shallow = own_file(source, "shallow", failure);
    AUTO(buffer) tags = {0};
    return git_has_run(failure) &&
           save_own_file(copy, "objects/info/alternates", objects.text, failure) &&
           git_run((struct git_call){source, .words = WORDS("show-ref", "--tags")}, &tags,
                   failure) &&
           save_own_file(copy, "packed-refs", buffer_text(&tags), failure) &&
           (access(shallow.text, F_OK) != 0 ||
            file_copy(shallow.text, path_format("%s/shallow", copy->git_folder.text).text, true,
                      failure));
}

bool checkout_start(const struct repository *source, const char *commit, const char *folder,
                    bool with_files, struct repository *copy, struct failure *failure) {
    enum { SHA1_DIGITS = 40 };
    const char *format = strlen(commit) == SHA1_DIGITS ? "sha1" : "sha256";
    struct git_call init = {.words =
                                WORDS("init", "--template=", "--object-format", format, folder),
                            .purpose = PURPOSE};
    // The user's repository does the work, since it knows their filters and sparse checkout, and
    // can fetch what a partial clone lacks. `git archive` would leave out what is marked
    // export-ignore, as benchmarks often are.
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
    struct path origin = git_ask(source, WORDS("config", "remote.origin.url"), failure);
    struct path setting =
        path_format("remote.origin.url=%s", *origin.text ? origin.text : source->root.text);
    struct path purpose = path_format("fetch the submodule %s", path);
    struct git_call update = {.words = WORDS("-c", setting.text, "submodule", "--quiet", "update",
                                             "--init", "--recursive", "--", path),
                              .folder = copy->root.text,
                              .purpose = purpose.text};
    return git_has_run(failure) && git_run(update, NULL, failure);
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
static struct path stored_submodule(const struct repository *source, const struct repository *copy,
                                    const char *path, struct failure *failure) {
    struct path key =
        git_ask(copy,
                WORDS("config", "--file", ".gitmodules", "--name-only", "-z", "--fixed-value",
                      "--get-regexp", "^submodule\\..*\\.path$", path),
                failure);
    if (*key.text == '\0' || strstr(key.text, "..") != NULL) {
        return (struct path){""};
    }
    *strrchr(key.text, '.') = '\0';
    struct path name = path_format("modules/%s", strchr(key.text, '.') + 1);
    return path_real(own_file(source, name.text, failure).text);
}

// NOLINTBEGIN(misc-no-recursion): submodules nest, and a commit cannot contain itself
static bool checkout_submodule(const struct repository *source, const struct repository *copy,
                               const char *path, const char *commit,
                               const struct observer *observer, struct failure *failure) {
    struct path to = path_format("%s/%s", copy->root.text, path);
    struct repository submodule;
    if (!git_repository_at(path_format("%s/%s", source->root.text, path).text, &submodule,
                           failure)) {
        return false;
    }
    if (access(to.text, F_OK) != 0) {
        return true; // it lies outside a sparse checkout
    }
    bool is_checked_out = submodule.git_folder.text[0] != '\0';
    if (!is_checked_out) {
        submodule.root = submodule.git_folder = stored_submodule(source, copy, path, failure);
    }
    if (submodule.git_folder.text[0] != '\0' &&
        git_ask(&submodule, WORDS("cat-file", "-t", commit), failure).text[0] != '\0') {
        return checkout_commit(&submodule, commit, to.text, observer, failure);
    }
    return git_has_run(failure) &&
           (is_checked_out ? fetch_submodule(source, copy, path, failure)
                           : checkout_absent_submodule(source, copy, path, observer, failure));
}

bool checkout_commit(const struct repository *source, const char *commit, const char *folder,
                     const struct observer *observer, struct failure *failure) {
    struct repository copy;
    AUTO(buffer) entries = {0};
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
    return ok;
}
// NOLINTEND(misc-no-recursion)
