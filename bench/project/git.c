#include "bench/project/git.h"

#include "bench/os/files.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { OUTPUT_LIMIT = 1 << 30, MOST_WORDS = 32 };

// No hook or monitor of the user's runs, and a private index is whole and stands alone.
static const char *const SETTINGS[] = {"core.hooksPath=/dev/null", "core.fsmonitor=false",
                                       "core.splitIndex=false", "log.showSignature=false", NULL};

static void write_arguments(const struct git_call *call, const char **argv) {
    *argv++ = "git";
    for (const char *const *setting = SETTINGS; *setting != NULL; setting++) {
        *argv++ = "-c";
        *argv++ = *setting;
    }
    if (call->repository != NULL) {
        *argv++ = "--git-dir";
        *argv++ = call->repository->git_folder;
        *argv++ = "--work-tree=.";
    }
    for (const char *const *word = call->words; *word != NULL; word++) {
        *argv++ = *word;
    }
}

bool git_run(struct git_call call, struct buffer *output, struct failure *failure) {
    const char *argv[MOST_WORDS] = {0};
    write_arguments(&call, argv);
    char index[PATH_MAX + sizeof "GIT_INDEX_FILE="];
    snprintf(index, sizeof index, "GIT_INDEX_FILE=%s", call.index != NULL ? call.index : "");
    struct process_spec spec = {
        .argv = argv,
        // Without optional locks, git does not refresh the user's index.
        .environment = WORDS(GIT_HOOK_VARIABLES, "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0",
                             "GIT_LITERAL_PATHSPECS=1", call.index != NULL ? index : NULL),
        .folder =
            call.folder == NULL && call.repository != NULL ? call.repository->root : call.folder,
        .output_limit = OUTPUT_LIMIT};
    struct process_result result;
    bool ok = process_run(&spec, NULL, &result, failure);
    if (ok && process_succeeded(&result) && output != NULL) {
        const char *text = buffer_text(&result.output);
        size_t length = result.output.length;
        buffer_append(output, text,
                      length - (!call.is_verbatim && length > 0 && text[length - 1] == '\n'));
        ok = buffer_check(output, failure);
    } else if (ok && !process_succeeded(&result) && call.purpose != NULL) {
        struct buffer cause = {0};
        process_describe(&result, &cause);
        ok = fail_with(failure, OUTCOME_CANNOT, "could not %s: git %s", call.purpose,
                       buffer_text(&cause));
        buffer_free(&cause);
    }
    process_result_free(&result);
    return ok;
}

const char *git_next_entry(const struct buffer *output, const char *entry) {
    const char *next = entry == NULL ? buffer_text(output) : entry + strlen(entry) + 1;
    return next < buffer_text(output) + output->length ? next : NULL;
}

bool git_repository_at(const char *root, struct repository *repository, struct failure *failure) {
    char marker[PATH_MAX];
    struct buffer found = {0};
    struct git_call call = {.words = WORDS("rev-parse", "--resolve-git-dir", marker)};
    bool ok = path_join(marker, root, ".git", failure) &&
              (access(marker, F_OK) != 0 || git_run(call, &found, failure));
    snprintf(repository->root, sizeof repository->root, "%s", root);
    snprintf(repository->git_folder, sizeof repository->git_folder, "%s", buffer_text(&found));
    buffer_free(&found);
    return ok;
}
