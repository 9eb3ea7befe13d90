#include "bench/project/revision.h"

#include "bench/base/build_info.h"
#include "bench/base/escape.h"
#include "bench/os/files.h"
#include "bench/project/build.h"
#include "bench/project/git.h"

#include <stdio.h>
#include <string.h>

static bool check_is_kernelrace(const struct repository *repository, const char *option,
                                const char *revision, const char *commit, struct failure *failure) {
    char landmark[160];
    snprintf(landmark, sizeof landmark, "%s:kernels/include/kernelrace.h", commit);
    struct buffer found = {0};
    struct git_call call = {.repository = repository,
                            .words = WORDS("rev-parse", "--verify", "--quiet", landmark)};
    bool ok = git_run(call, &found, failure);
    if (ok && found.length == 0) {
        ok = fail_with(failure, OUTCOME_BAD_INPUT,
                       "%s: '%s' is not a revision of kernelrace; for another project, add --build "
                       "with --cmd or --gbench",
                       option, revision);
    }
    buffer_free(&found);
    return ok;
}

bool revision_resolve(const char *option, const char *revision, struct buffer *commit,
                      struct failure *failure) {
    struct repository repository;
    struct commit_hash hash;
    // The word could have been a file too, so its errors say that it is neither.
    struct failure cause = {0};
    if (!repository_open(&repository, &cause)) {
        return fail_with(failure, cause.outcome,
                         "%s: '%s' is not a file, so it needs a kernelrace checkout: %s", option,
                         revision, cause.message);
    }
    if (!repository_resolve(&repository, option, revision, &hash, &cause)) {
        return cause.outcome == OUTCOME_BAD_INPUT
                   ? fail_with(failure, cause.outcome,
                               "%s: '%s' is neither a file nor a revision of this checkout", option,
                               revision)
                   : fail_with(failure, cause.outcome, "'%s' is not a file. %s", revision,
                               cause.message);
    }
    buffer_puts(commit, hash.text);
    return buffer_check(commit, failure) &&
           check_is_kernelrace(&repository, option, revision, hash.text, failure);
}

// The compiler's version stands in a comment, to be part of the cache's key.
static void write_command(struct buffer *command) {
    buffer_printf(command,
                  "# %s\nunset CMAKE_GENERATOR CMAKE_GENERATOR_PLATFORM CMAKE_GENERATOR_TOOLSET\n"
                  "cmake -S . -B build -DKR_BUILD_TESTS=OFF%s",
                  build_info.compiler, program_exists("ninja") ? " -G Ninja" : "");
    for (const char *const *word = build_info.cmake_arguments; *word != NULL; word++) {
        buffer_putc(command, ' ');
        escape_shell(command, *word);
    }
    buffer_puts(command, " && cmake --build build --target bench --parallel \"$(nproc)\"");
}

bool revision_open(const char *commit, const struct observer *observer, struct build *build,
                   struct buffer *executable, struct failure *failure) {
    struct repository repository;
    struct buffer command = {0};
    write_command(&command);
    struct build_recipe recipe = {.command = command.data, .is_self_contained = true};
    bool ok = buffer_check(&command, failure) && repository_open(&repository, failure) &&
              build_open(&repository, commit, &recipe, observer, build, failure);
    buffer_printf(executable, "%s/build/bin/bench", build->root);
    buffer_free(&command);
    return ok && buffer_check(executable, failure);
}
