#include "bench/project/repository.h"

#include "bench/base/escape.h"
#include "bench/base/memory.h"
#include "bench/os/files.h"
#include "bench/project/git.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

// Appends the answer, or nothing if git has none.
static bool ask(const struct repository *repository, const char *const *words,
                struct buffer *answer, struct failure *failure) {
    return git_run((struct git_call){.repository = repository, .words = words}, answer, failure);
}

// Leaves `commit` empty if there is no such revision.
static bool find_commit(const struct repository *repository, const char *remote,
                        const char *revision, struct commit_hash *commit, struct failure *failure) {
    struct buffer name = {0}, found = {0};
    buffer_printf(&name, "%s%s%s^{commit}", remote, *remote == '\0' ? "" : "/", revision);
    bool ok = buffer_check(&name, failure) &&
              ask(repository,
                  WORDS("rev-parse", "--verify", "--quiet", "--end-of-options", buffer_text(&name)),
                  &found, failure);
    // "^main" verifies too, as the commit's name after a caret.
    snprintf(commit->text, sizeof commit->text, "%s", *revision == '^' ? "" : buffer_text(&found));
    buffer_free(&name);
    buffer_free(&found);
    return ok;
}

// "origin", unless the checkout has only other remotes.
static bool find_remote(const struct repository *repository, struct buffer *remote,
                        struct failure *failure) {
    bool ok = ask(repository, WORDS("config", "remote.origin.url"), remote, failure);
    bool has_origin = remote->length > 0;
    buffer_truncate(remote, 0);
    ok = ok && (has_origin || ask(repository, WORDS("remote"), remote, failure));
    buffer_truncate(remote, strcspn(buffer_text(remote), "\n"));
    if (remote->length == 0) {
        buffer_puts(remote, "origin");
    }
    return ok && buffer_check(remote, failure);
}

static bool fail_unknown_revision(const struct repository *repository, const char *option,
                                  const char *revision, const char *remote,
                                  struct failure *failure) {
    struct buffer shallow = {0}, branches = {0}, cure = {0};
    // A shallow clone usually follows one branch, so deepening it is not enough.
    buffer_printf(&branches, "+refs/heads/*:refs/remotes/%s/*", remote);
    buffer_puts(&cure, "git fetch --unshallow --tags ");
    escape_shell(&cure, remote);
    buffer_putc(&cure, ' ');
    escape_shell(&cure, buffer_text(&branches));
    if (ask(repository, WORDS("rev-parse", "--is-shallow-repository"), &shallow, failure) &&
        buffer_check(&branches, failure) && buffer_check(&cure, failure)) {
        if (strcmp(buffer_text(&shallow), "true") == 0) {
            fail_with(failure, OUTCOME_CANNOT,
                      "%s: this shallow clone lacks the revision '%s'; fetch it with:\n  %s",
                      option, revision, buffer_text(&cure));
        } else {
            fail_with(failure, OUTCOME_BAD_INPUT, "%s: '%s' is not a revision of this checkout",
                      option, revision);
        }
    }
    buffer_free(&shallow);
    buffer_free(&branches);
    buffer_free(&cure);
    return false;
}

bool repository_resolve(const struct repository *repository, const char *option,
                        const char *revision, struct commit_hash *commit, struct failure *failure) {
    struct buffer remote = {0};
    bool ok = find_commit(repository, "", revision, commit, failure);
    if (ok && commit->text[0] == '\0') {
        // The remote's HEAD is not ours, so HEAD~1 must not turn into origin/HEAD~1.
        bool is_local = strncmp(revision, "HEAD", strlen("HEAD")) == 0;
        ok = find_remote(repository, &remote, failure) &&
             (is_local || find_commit(repository, buffer_text(&remote), revision, commit, failure));
    }
    if (ok && commit->text[0] == '\0') {
        ok = fail_unknown_revision(repository, option, revision, buffer_text(&remote), failure);
    }
    buffer_free(&remote);
    return ok;
}

// `entry` is a commit's name, a space and its subject.
static bool add_commit(struct commit_list *commits, const char *entry, struct failure *failure) {
    struct commit *grown =
        array_grow(commits->items, &commits->capacity, commits->count + 1, sizeof *grown);
    if (grown == NULL) {
        return fail_out_of_memory(failure);
    }
    commits->items = grown;
    struct commit *commit = &grown[commits->count++];
    size_t length = strcspn(entry, " ");
    snprintf(commit->hash.text, sizeof commit->hash.text, "%.*s", (int)length, entry);
    commit->subject = arena_text(&commits->subjects, entry + length + (entry[length] == ' '));
    return commit->subject != NULL || fail_out_of_memory(failure);
}

static bool log_commits(const struct repository *repository, const char *revision,
                        const char *bound, struct buffer *log, struct failure *failure) {
    return git_run((struct git_call){.repository = repository,
                                     .words = WORDS("log", "-z", "--first-parent", "--reverse",
                                                    "--encoding=UTF-8", "--format=%H %s", revision,
                                                    bound, "--"),
                                     .purpose = "list the commits"},
                   log, failure);
}

bool repository_list_commits(const struct repository *repository, const char *oldest,
                             const char *newest, struct commit_list *commits,
                             struct failure *failure) {
    char excluded[sizeof(struct commit_hash) + 1];
    snprintf(excluded, sizeof excluded, "^%s", oldest);
    struct buffer common = {0}, log = {0};
    bool ok = ask(repository, WORDS("merge-base", oldest, newest), &common, failure);
    if (ok && strcmp(buffer_text(&common), oldest) != 0) {
        ok = fail_with(failure, OUTCOME_BAD_INPUT, "%.12s is not an ancestor of %.12s", oldest,
                       newest);
    }
    ok = ok && log_commits(repository, oldest, "--max-count=1", &log, failure) &&
         log_commits(repository, newest, excluded, &log, failure);
    for (const char *entry = NULL; ok && (entry = git_next_entry(&log, entry)) != NULL;) {
        ok = add_commit(commits, entry, failure);
    }
    buffer_free(&common);
    buffer_free(&log);
    return ok;
}

void commit_list_free(struct commit_list *commits) {
    free(commits->items);
    arena_free(&commits->subjects);
    *commits = (struct commit_list){0};
}
