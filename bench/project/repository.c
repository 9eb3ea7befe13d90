#include "bench/base/text.h"
#include "bench/os/files.h"
#include "bench/project/copy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *path_within(const char *folder, const char *path) {
    size_t length = strlen(folder);
    bool starts_so = strncmp(path, folder, length) == 0;
    return starts_so && (path[length] == '/' || path[length] == '\0') ? path + length : NULL;
}

// Unlike git_run, this obeys GIT_DIR and its like, as the user's own git would.
static bool locate(const char *question, char path[PATH_MAX], struct failure *failure) {
    struct process_spec spec = {.argv = WORDS("git", "rev-parse", question),
                                .output_limit = PATH_MAX};
    struct process_result result;
    bool ok = process_run(&spec, NULL, &result, failure);
    if (ok && !process_succeeded(&result)) {
        // Git's own words, since it may also be refusing a checkout that another user owns.
        ok = fail_with(failure, OUTCOME_BAD_INPUT, "a revision needs a git checkout; git says:\n%s",
                       buffer_text(&result.errors));
    }
    snprintf(path, PATH_MAX, "%.*s", (int)result.output.length - 1, buffer_text(&result.output));
    process_result_free(&result);
    return ok;
}

bool repository_open(struct repository *repository, struct failure *failure) {
    if (!program_exists("git")) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "a revision needs git, which is not installed");
    }
    return locate("--show-toplevel", repository->root, failure) &&
           locate("--absolute-git-dir", repository->git_folder, failure);
}

// Leaves `commit` empty if there is no such revision.
static bool find_commit(const struct repository *repository, const char *remote,
                        const char *revision, struct commit_hash *commit, struct failure *failure) {
    char *name = xasprintf("%s%s%s^{commit}", remote, *remote == '\0' ? "" : "/", revision);
    char found[PATH_MAX];
    bool ok =
        git_ask(repository, WORDS("rev-parse", "--verify", "--quiet", "--end-of-options", name),
                found, failure);
    // "^main" verifies too, as the commit's name after a caret.
    snprintf(commit->text, sizeof commit->text, "%.64s", *revision == '^' ? "" : found);
    free(name);
    return ok;
}

// "origin", unless the checkout has only other remotes.
static bool find_remote(const struct repository *repository, char remote[PATH_MAX],
                        struct failure *failure) {
    char origin[PATH_MAX];
    if (!git_ask(repository, WORDS("config", "remote.origin.url"), origin, failure) ||
        !git_ask(repository, WORDS("remote"), remote, failure)) {
        return false;
    }
    remote[strcspn(remote, "\n")] = '\0';
    if (origin[0] != '\0' || remote[0] == '\0') {
        snprintf(remote, PATH_MAX, "origin");
    }
    return true;
}

static bool fail_unknown_revision(const struct repository *repository, const char *option,
                                  const char *revision, const char *remote,
                                  struct failure *failure) {
    char is_shallow[PATH_MAX];
    if (!git_ask(repository, WORDS("rev-parse", "--is-shallow-repository"), is_shallow, failure)) {
        return false;
    }
    if (strcmp(is_shallow, "true") != 0) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s: '%s' is not a revision of this checkout",
                         option, revision);
    }
    // A shallow clone usually follows one branch, so deepening it is not enough.
    char *branches = xasprintf("+refs/heads/*:refs/remotes/%s/*", remote);
    struct buffer cure = {0};
    escape_option(&cure, "--tags", remote);
    buffer_putc(&cure, ' ');
    escape_shell(&cure, branches);
    fail_with(failure, OUTCOME_CANNOT,
              "%s: this shallow clone lacks the revision '%s'; fetch it with:\n"
              "  git fetch --unshallow%s",
              option, revision, cure.data);
    buffer_free(&cure);
    free(branches);
    return false;
}

bool repository_resolve(const struct repository *repository, const char *option,
                        const char *revision, struct commit_hash *commit, struct failure *failure) {
    char remote[PATH_MAX] = "";
    bool ok = find_commit(repository, "", revision, commit, failure);
    if (ok && commit->text[0] == '\0') {
        // The remote's HEAD is not ours, so HEAD~1 must not turn into origin/HEAD~1.
        bool is_local = strncmp(revision, "HEAD", strlen("HEAD")) == 0;
        ok = find_remote(repository, remote, failure) &&
             (is_local || find_commit(repository, remote, revision, commit, failure));
    }
    return ok && (commit->text[0] != '\0' ||
                  fail_unknown_revision(repository, option, revision, remote, failure));
}

bool repository_has_file(const struct repository *repository, const char *commit,
                         const char *path) {
    char found[PATH_MAX];
    git_ask(repository, WORDS("ls-tree", commit, "--", path), found, &(struct failure){0});
    return found[0] != '\0';
}

static bool log_commits(const struct repository *repository, const char *revision,
                        const char *bound, struct buffer *log, struct failure *failure) {
    const char *const *words = WORDS("log", "-z", "--first-parent", "--reverse", "--encoding=UTF-8",
                                     "--format=%H %s", revision, bound, "--");
    return git_run((struct git_call){repository, words, .purpose = "list the commits"}, log,
                   failure);
}

bool repository_list_commits(const struct repository *repository, const char *oldest,
                             const char *newest, struct commit_list *commits,
                             struct failure *failure) {
    char excluded[sizeof(struct commit_hash) + 1], common[PATH_MAX];
    snprintf(excluded, sizeof excluded, "^%s", oldest);
    struct buffer log = {0};
    bool ok = git_ask(repository, WORDS("merge-base", oldest, newest), common, failure);
    if (ok && strcmp(common, oldest) != 0) {
        ok = fail_with(failure, OUTCOME_BAD_INPUT, "%.12s is not an ancestor of %.12s", oldest,
                       newest);
    }
    ok = ok && log_commits(repository, oldest, "--max-count=1", &log, failure) &&
         log_commits(repository, newest, excluded, &log, failure);
    for (const char *entry = NULL; ok && (entry = git_next_entry(&log, entry)) != NULL;) {
        commits->items = array_grow(commits->items, &commits->capacity, commits->count + 1,
                                    sizeof(struct commit));
        struct commit *commit = &commits->items[commits->count++];
        size_t length = strcspn(entry, " "); // the subject follows
        snprintf(commit->hash.text, sizeof commit->hash.text, "%.*s", (int)length, entry);
        commit->subject = arena_text(&commits->subjects, entry + length + (entry[length] == ' '));
    }
    buffer_free(&log);
    return ok;
}

void commit_list_free(struct commit_list *commits) {
    free(commits->items);
    arena_free(&commits->subjects);
    *commits = (struct commit_list){0};
}
