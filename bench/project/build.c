#include "bench/os/files.h"
#include "bench/project/copy.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { LOG_LIMIT = 256 << 20, LOG_SHOWN = 1400, CACHE_MAX_BUILDS = 40, CACHE_MAX_GIB = 5 };

// Variables that tell one terminal, login or CI job from the next.
static const char *const INCIDENTAL[] = {
    "_=*",         "PWD=*",           "OLDPWD=*",         "SHLVL=*",
    "TMPDIR=*",    "TERM*",           "COLORTERM=*",      "NO_COLOR=*",
    "COLUMNS=*",   "LINES=*",         "WINDOWID=*",       "TMUX*",
    "STY=*",       "SSH_*",           "XDG_SESSION_*",    "DBUS_*",
    "HOSTNAME=*",  "GITHUB_*",        "RUNNER_*",         "ACTIONS_*",
    "CI_*",        "GIT_*",           "MAKEFLAGS=*",      "MFLAGS=*",
    "MAKELEVEL=*", "INVOCATION_ID=*", "JOURNAL_STREAM=*", "SYSTEMD_EXEC_PID=*"};

struct build_job {
    const struct repository *repository;
    const char *commit; // NULL for the working tree
    uint64_t tree_digest;
    const char *command;
    const struct observer *observer;
    char name[32]; // for messages
};

// A sum, so that their order does not matter.
static uint64_t digest_environment(void) {
    uint64_t sum = 0;
    for (char *const *variable = environ; *variable != NULL; variable++) {
        bool is_incidental = false;
        for (size_t i = 0; i < COUNT_OF(INCIDENTAL); i++) {
            is_incidental |= fnmatch(INCIDENTAL[i], *variable, 0) == 0;
        }
        sum += is_incidental ? 0 : XXH3_64bits(*variable, strlen(*variable));
    }
    return sum;
}

// Adds all that can shape a build besides its sources and its command. When in doubt something is
// included: a needless build costs time, but a stale one gives a wrong verdict.
static bool digest_surroundings(const struct repository *repository, uint64_t *key,
                                struct failure *failure) {
    *key ^= digest_environment();
    // An upgrade of one of these must not leave the base with the old one's code.
    const char *const compilers[] = {getenv("CC"), getenv("CXX"), "cc",    "c++", "gcc",  "g++",
                                     "clang",      "clang++",     "rustc", "go",  "javac"};
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        const char *name = compilers[i];
        char path[PATH_MAX];
        struct stat facts;
        if (name != NULL && stat(program_find(name, path) ? path : name, &facts) == 0) {
            const int64_t identity[] = {facts.st_size, facts.st_mtime};
            *key = XXH3_64bits_withSeed(identity, sizeof identity, *key);
        }
    }
    // A build that went without a submodule is out of date once the user has it.
    struct buffer submodules = {0};
    struct git_call call = {repository, .words = WORDS("config", "--get-regexp", "^submodule\\.")};
    bool ok = git_run(call, &submodules, failure);
    *key = XXH3_64bits_withSeed(buffer_text(&submodules), submodules.length, *key);
    buffer_free(&submodules);
    return ok;
}

// In a parallel build the first error may be far from the end.
static void excerpt_log(const struct buffer *log, struct buffer *text) {
    const char *start = buffer_text(log), *end = start + log->length;
    const char *from = log->length > LOG_SHOWN ? end - LOG_SHOWN : start;
    const char *error = memmem(start, log->length, "error:", strlen("error:"));
    if (error != NULL && error < from) {
        for (from = error; from > start && from[-1] != '\n' && error - from < LOG_SHOWN / 4;) {
            from--;
        }
    }
    int length = end - from < LOG_SHOWN ? (int)(end - from) : LOG_SHOWN;
    bool is_cut = from + length < end;
    length -= length > 0 && from[length - 1] == '\n';
    buffer_printf(text, "%s%.*s%s", from > start ? "...\n" : "", length, from,
                  is_cut ? "\n..." : "");
}

static bool run_command(const struct build_job *job, struct build *build, struct failure *failure) {
    char *log_path = xasprintf("%s/build.log", build->folder);
    struct process_spec spec = {.argv =
                                    WORDS("/bin/sh", "-c", "exec /bin/sh -c \"$1\" >\"$2\" 2>&1",
                                          "sh", job->command, log_path),
                                // A make that started bench must not steer this build.
                                .environment = WORDS("MAKEFLAGS", "MFLAGS", "MAKELEVEL"),
                                .folder = build->root,
                                .private_tmpdir = true};
    struct process_result result;
    bool ok = process_run(&spec, NULL, &result, failure);
    build->is_broken = ok && !process_succeeded(&result);
    if (build->is_broken) {
        struct buffer log = {0}, text = {0};
        process_describe(&result, &text);
        buffer_printf(&text, "; its log is %s\n", log_path);
        if (file_read(log_path, LOG_LIMIT, &log, &(struct failure){0})) {
            excerpt_log(&log, &text);
        }
        ok = fail_with(failure, OUTCOME_CANNOT, "could not build %s: the command %s", job->name,
                       text.data);
        buffer_free(&log);
        buffer_free(&text);
    }
    process_result_free(&result);
    free(log_path);
    return ok;
}

static bool write_sources(const struct build_job *job, const char *root, struct failure *failure) {
    if (job->commit != NULL) {
        return checkout_commit(job->repository, job->commit, root, job->observer, failure);
    }
    uint64_t copied = 0;
    return working_tree_read(job->repository, root, job->observer, &copied, failure) &&
           (copied == job->tree_digest ||
            fail_with(failure, OUTCOME_CANNOT,
                      "the working tree changed while it was being copied; try again"));
}

static bool build_afresh(const struct build_job *job, struct build *build,
                         struct failure *failure) {
    char note[128];
    snprintf(note, sizeof note, "building %s; later runs reuse it", job->name);
    observer_note(job->command != NULL ? job->observer : NULL, note);
    cache_mark_unfilled(build->folder);
    folder_remove(build->root); // of a build that was killed, or is out of date
    if (access(build->root, F_OK) == 0) {
        return fail_with(failure, OUTCOME_CANNOT, "cannot remove the old build %s", build->root);
    }
    bool ok = write_sources(job, build->root, failure) &&
              links_redirect(job->repository->root, build, job->command == NULL, failure) &&
              (job->command == NULL || run_command(job, build, failure)) &&
              cache_mark_filled(build->folder, failure);
    if (!ok) {
        folder_remove(build->root);
    }
    cache_trim(CACHE_MAX_BUILDS, (uint64_t)CACHE_MAX_GIB << 30);
    return ok;
}

bool build_open(const struct repository *repository, const char *commit,
                const struct build_recipe *recipe, const struct observer *observer,
                struct build *build, struct failure *failure) {
    struct build_job job = {repository, commit, 0, recipe->command, observer, "the working tree"};
    *build = (struct build){0};
    if (commit != NULL) {
        snprintf(job.name, sizeof job.name, "%.12s", commit);
        job.tree_digest = XXH3_64bits(commit, strlen(commit));
    } else if (!working_tree_read(repository, NULL, NULL, &job.tree_digest, failure)) {
        return false;
    }
    // The links of a tree that is only read are not recorded, and depend on where the user's is.
    const char *key_text = job.command != NULL ? job.command : repository->root;
    uint64_t key = XXH3_64bits_withSeed(key_text, strlen(key_text), job.tree_digest);
    int lock;
    if (!(recipe->is_self_contained || digest_surroundings(repository, &key, failure)) ||
        !cache_open(key, recipe->is_self_contained, build, failure) ||
        !cache_lock_for_filling(build->folder, &lock, failure)) {
        return false;
    }
    bool ok =
        (cache_filled_size(build->folder) > 0 && links_are_current(repository->root, build)) ||
        build_afresh(&job, build, failure);
    close(lock);
    return ok;
}

void build_close(struct build *build) {
    if (build->folder[0] != '\0') {
        close(build->lock);
        build->folder[0] = '\0';
    }
}
