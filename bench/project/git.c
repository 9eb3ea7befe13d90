#include "bench/os/files.h"
#include "bench/project/copy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OUTPUT_LIMIT = 1 << 30, MAX_WORDS = 32 };

// No hook or monitor of the user's runs, and a private index is whole and stands alone.
static const char *const SETTINGS[] = {"core.hooksPath=/dev/null", "core.fsmonitor=false",
                                       "core.splitIndex=false", "log.showSignature=false"};

static void write_arguments(const struct git_call *call, const char **argv) {
    *argv++ = "git";
    *argv++ = "-C";
    *argv++ = call->folder ? call->folder : call->repository ? call->repository->root : ".";
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        *argv++ = "-c";
        *argv++ = SETTINGS[i];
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
    const char *argv[MAX_WORDS] = {0};
    write_arguments(&call, argv);
    char *index = call.index != NULL ? xasprintf("GIT_INDEX_FILE=%s", call.index) : NULL;
    struct process_spec spec = {.argv = argv,
                                // Without optional locks, git does not refresh the user's index.
                                .environment = WORDS(GIT_LOCATION_VARIABLES, "GIT_OPTIONAL_LOCKS=0",
                                                     "GIT_TERMINAL_PROMPT=0",
                                                     "GIT_LITERAL_PATHSPECS=1", index),
                                .output_limit = OUTPUT_LIMIT};
    struct process_result result;
    bool ok = process_run(&spec, NULL, &result, failure);
    if (ok && process_succeeded(&result) && output != NULL) {
        buffer_append(output, buffer_text(&result.output), result.output.length);
    } else if (ok && !process_succeeded(&result) && call.purpose != NULL) {
        struct buffer cause = {0};
        process_describe(&result, &cause);
        ok = fail_with(failure, OUTCOME_CANNOT, "could not %s: git %s", call.purpose, cause.data);
        buffer_free(&cause);
    }
    process_result_free(&result);
    free(index);
    return ok;
}

bool git_ask(const struct repository *repository, const char *const *words, char answer[PATH_MAX],
             struct failure *failure) {
    struct buffer text = {0};
    bool ok = git_run((struct git_call){.repository = repository, .words = words}, &text, failure);
    size_t length = text.length - (text.length > 0 && text.data[text.length - 1] == '\n');
    snprintf(answer, PATH_MAX, "%.*s", (int)length, buffer_text(&text));
    buffer_free(&text);
    return ok;
}

const char *git_next_entry(const struct buffer *output, const char *entry) {
    const char *next = entry == NULL ? buffer_text(output) : entry + strlen(entry) + 1;
    return next < buffer_text(output) + output->length ? next : NULL;
}

bool git_repository_at(const char *root, struct repository *repository, struct failure *failure) {
    char marker[PATH_MAX];
    snprintf(repository->root, sizeof repository->root, "%s", root);
    repository->git_folder[0] = '\0';
    return path_join(marker, root, ".git", failure) &&
           (access(marker, F_OK) != 0 ||
            git_ask(NULL, WORDS("rev-parse", "--resolve-git-dir", marker), repository->git_folder,
                    failure));
}
