#include "bench/project/copy.h"

#include <unistd.h>

enum { OUTPUT_LIMIT = 1 << 30 };

// No hook or monitor of the user's runs, and a private index is whole and stands alone.
#define SETTINGS                                                                                   \
    "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false", \
        "-c", "log.showSignature=false", "-c", "index.sparse=false"

bool git_run(struct git_call call, struct buffer *output, struct failure *failure) {
    const struct repository *known = call.repository;
    const char *folder = call.folder ? call.folder : known ? known->root.text : ".";
    // Both sides get the data of Git LFS, even where the user's own checkouts skip it.
    const char *lfs =
        program_exists("git-lfs") ? "filter.lfs.process=git-lfs filter-process" : "color.ui=false";
    const char *start[] = {"git", "-C", folder, "-c", lfs, SETTINGS};
    AUTO(arena) *arena = NULL;
    const char *place[] = {"--git-dir", known ? known->git_folder.text : NULL, "--work-tree=."};
    const char **words = words_join(&arena, place, known ? COUNT_OF(place) : 0, call.words);
    const char **argv = words_join(&arena, start, COUNT_OF(start), words);
    char *index = call.index != NULL ? arena_printf(&arena, "GIT_INDEX_FILE=%s", call.index) : NULL;
    struct process_spec spec = {.argv = argv,
                                // Without optional locks, git does not refresh the user's index. A
                                // copy's references are written as files.
                                .environment = WORDS(GIT_LOCATION_VARIABLES, "GIT_OPTIONAL_LOCKS=0",
                                                     "GIT_DEFAULT_REF_FORMAT=files",
                                                     "GIT_LFS_SKIP_SMUDGE", "GIT_TERMINAL_PROMPT=0",
                                                     "GIT_LITERAL_PATHSPECS=1", index),
                                .input = call.input ? call.input->data : NULL,
                                .input_size = call.input ? call.input->length : 0,
                                .output_limit = OUTPUT_LIMIT};
    AUTO(process_result) result = {0};
    bool ok = process_run(&spec, NULL, &result, failure);
    if (ok && process_succeeded(&result) && output != NULL) {
        buffer_append(output, buffer_text(&result.output), result.output.length);
    } else if (ok && !process_succeeded(&result) && call.purpose != NULL) {
        ok = fail_with(failure, OUTCOME_CANNOT, "could not %s: git %s", call.purpose,
                       process_describe(&result).text);
    }
    return ok;
}

struct path git_ask(const struct repository *repository, const char *const *words,
                    struct failure *failure) {
    AUTO(buffer) text = {0};
    git_run((struct git_call){.repository = repository, .words = words}, &text, failure);
    size_t length = text.length - (text.length > 0 && text.data[text.length - 1] == '\n');
    return path_format("%.*s", (int)length, buffer_text(&text));
}

bool git_has_run(const struct failure *failure) {
    return failure->outcome == OUTCOME_DONE;
}

bool git_repository_at(const char *root, struct repository *repository, struct failure *failure) {
    struct path marker = path_format("%s/.git", root);
    *repository = (struct repository){path_format("%s", root), {""}};
    if (access(marker.text, F_OK) == 0) {
        repository->git_folder =
            git_ask(NULL, WORDS("rev-parse", "--resolve-git-dir", marker.text), failure);
    }
    return git_has_run(failure);
}
