#include "bench/project/copy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Unlike git_run, this obeys GIT_DIR and its like, as the user's own git would.
static bool locate(const char *question, struct path *path, struct failure *failure) {
    struct process_spec spec = {.argv = WORDS("git", "rev-parse", question),
                                .output_limit = PATH_MAX};
    AUTO(process_result) result = {0};
    bool ok = process_run(&spec, NULL, &result, failure);
    if (ok && !process_succeeded(&result)) {
        // Git's own words, since it may also be refusing a checkout that another user owns.
        ok = fail_with(failure, OUTCOME_BAD_INPUT, "a revision needs a git checkout; git says:\n%s",
                       buffer_text(&result.errors));
    }
    *path = path_format("%.*s", (int)result.output.length - 1, buffer_text(&result.output));
    return ok;
}

bool repository_open(struct repository *repository, struct failure *failure) {
    if (!program_exists("git")) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "a revision needs git, which is not installed");
    }
    return locate("--show-toplevel", &repository->root, failure) &&
           locate("--absolute-git-dir", &repository->git_folder, failure);
}

// Empty if there is no such revision.
static struct commit_hash find_commit(const struct repository *repository, const char *revision,
                                      struct failure *failure) {
    struct path name = path_format("%s^{commit}", revision);
    const char *const *words =
        WORDS("rev-parse", "--verify", "--quiet", "--end-of-options", name.text);
    struct commit_hash commit = {""};
    // "^main" verifies too, as the commit's name after a caret.
    sscanf(git_ask(repository, words, failure).text, "%64[0-9a-f]", commit.text);
    return commit;
}

// "origin", unless the checkout has only other remotes.
static struct path find_remote(const struct repository *repository, struct failure *failure) {
    struct path origin = git_ask(repository, WORDS("config", "remote.origin.url"), failure);
    struct path first = git_ask(repository, WORDS("remote"), failure);
    first.text[strcspn(first.text, "\n")] = '\0';
    return *origin.text == '\0' && *first.text != '\0' ? first : (struct path){"origin"};
}

// The remote's name for a revision that this checkout does not know, and otherwise the same.
static struct path full_name(const struct repository *repository, const char *revision,
                             struct failure *failure) {
    // The remote's HEAD is not ours, so HEAD~1 must not turn into origin/HEAD~1.
    bool is_local = strncmp(revision, "HEAD", strlen("HEAD")) == 0 ||
                    find_commit(repository, revision, failure).text[0] != '\0';
    return is_local ? path_format("%s", revision)
                    : path_format("%s/%s", find_remote(repository, failure).text, revision);
}

// False, with the cure, if the clone is shallow, and so may merely lack what was not found.
static bool check_not_shallow(const struct repository *repository, const char *option,
                              const char *lack, const char *revision, struct failure *failure) {
    struct path answer =
        git_ask(repository, WORDS("rev-parse", "--is-shallow-repository"), failure);
    if (strcmp(answer.text, "true") != 0) {
        return git_has_run(failure);
    }
    // A shallow clone usually follows one branch, so deepening it is not enough.
    struct path remote = find_remote(repository, failure);
    AUTO(buffer) cure = {0};
    escape_command(&cure, "git fetch --unshallow --tags %s %s", remote.text,
                   path_format("+refs/heads/*:refs/remotes/%s/*", remote.text).text);
    fail_with(failure, OUTCOME_CANNOT, "%s: this shallow clone lacks %s '%s'; fetch it with:\n  %s",
              option, lack, revision, cure.data);
    return false;
}

bool repository_resolve(const struct repository *repository, const char *option,
                        const char *revision, struct commit_hash *commit, struct failure *failure) {
    *commit = find_commit(repository, full_name(repository, revision, failure).text, failure);
    if (commit->text[0] != '\0') {
        return git_has_run(failure);
    }
    return check_not_shallow(repository, option, "the revision", revision, failure) &&
           fail_with(failure, OUTCOME_BAD_INPUT, "%s: '%s' is not a revision of this checkout",
                     option, revision);
}

bool repository_find_fork(const struct repository *repository, const char *revision,
                          const char *head, struct commit_hash *commit, struct failure *failure) {
    if (strcmp(revision, "HEAD") == 0 || strcmp(revision, "@") == 0) {
        return true;
    }
    struct path full = full_name(repository, revision, failure);
    struct path name = git_ask(
        repository, WORDS("rev-parse", "--verify", "--symbolic-full-name", full.text), failure);
    if (!path_within("refs/heads", name.text) && !path_within("refs/remotes", name.text)) {
        return git_has_run(failure);
    }
    // During a merge, the working tree descends from both of its sides.
    struct commit_hash merging = find_commit(repository, "MERGE_HEAD", failure);
    const char *merged = head == NULL && *merging.text != '\0' ? merging.text : NULL;
    struct path fork = git_ask(
        repository, WORDS("merge-base", commit->text, head ? head : "HEAD", merged), failure);
    if (*fork.text == '\0') {
        return check_not_shallow(repository, "--base", "the commit where the head left", revision,
                                 failure) &&
               fail_with(failure, OUTCOME_BAD_INPUT,
                         "--base: the head has no commit in common with '%s'; to compare "
                         "with that branch's last commit, give its hash",
                         revision);
    }
    // A commit on the branch itself has never left it.
    if (head == NULL || strcmp(fork.text, head) != 0) {
        snprintf(commit->text, sizeof commit->text, "%.64s", fork.text);
    }
    return git_has_run(failure);
}

bool repository_has_file(const struct repository *repository, const char *commit,
                         const char *path) {
    return git_ask(repository, WORDS("ls-tree", commit, "--", path), &(struct failure){0}).text[0];
}

// Adds each commit's parents and subject under its name, as "PARENT PARENT\nSUBJECT".
static bool log_commits(const struct repository *repository, const char *revision,
                        const char *bound, const char *option, json_t *known,
                        struct failure *failure) {
    AUTO(buffer) log = {0};
    const char *const *words = WORDS("log", "-z", option, "--encoding=UTF-8",
                                     "--format=%H%x00%P%n%s", revision, bound, "--");
    bool ok =
        git_run((struct git_call){repository, words, .purpose = "list the commits"}, &log, failure);
    for (const char *name = NULL; (name = argz_next(log.data, log.length, name)) != NULL;
         name += strlen(name) + 1) {
        json_object_set_new(known, name, json_string_nocheck(name + strlen(name) + 1));
    }
    return ok;
}

// Fills the commit from its entry, and finds the parent that is next on the way to the oldest.
static bool read_commit(const struct repository *repository, const json_t *known,
                        struct commit_list *commits, struct commit *commit,
                        struct commit_hash *next, struct failure *failure) {
    const char *entry = json_string_value(json_object_get(known, commit->hash.text));
    struct commit_hash other = {""}, parent;
    commit->subject = arena_text(&commits->subjects, strchr(entry, '\n') + 1);
    *next = other;
    for (int length = 0; *entry != '\n' && sscanf(entry, "%64s%n", parent.text, &length) == 1;
         entry += length) {
        *(*next->text == '\0' && json_object_get(known, parent.text) ? next : &other) = parent;
    }
    commit->merged = "";
    if (*other.text != '\0' && *next->text != '\0') {
        struct path fork =
            git_ask(repository, WORDS("merge-base", next->text, other.text), failure);
        commit->merged =
            *fork.text ? arena_printf(&commits->subjects, "%.12s..%.12s", fork.text, other.text)
                       : "";
    }
    return git_has_run(failure);
}

bool repository_list_commits(const struct repository *repository, const char *oldest,
                             const char *newest, struct commit_list *commits,
                             struct failure *failure) {
    struct path excluded = path_format("^%s", oldest);
    json_auto_t *known = json_object();
    bool ok = log_commits(repository, oldest, "--max-count=1", "--no-walk", known, failure) &&
              log_commits(repository, newest, excluded.text, "--ancestry-path", known, failure) &&
              (json_object_get(known, newest) != NULL ||
               fail_with(failure, OUTCOME_BAD_INPUT, "%.12s is not an ancestor of %.12s", oldest,
                         newest));
    struct commit_hash next;
    snprintf(next.text, sizeof next.text, "%s", newest);
    // The line is found from its newest commit, and so is filled from the end.
    size_t first = json_object_size(known);
    commits->items = xcalloc(first, sizeof *commits->items);
    for (; ok && *next.text != '\0'; commits->count++) {
        struct commit *commit = &commits->items[--first];
        commit->hash = next;
        ok = read_commit(repository, known, commits, commit, &next, failure);
    }
    memmove(commits->items, commits->items + first, commits->count * sizeof *commits->items);
    return ok;
}

void commit_list_free(struct commit_list *commits) {
    free(commits->items);
    arena_free(&commits->subjects);
    *commits = (struct commit_list){0};
}
