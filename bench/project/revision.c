#include "bench/project/revision.h"

#include "bench/base/array.h"
#include "bench/base/build_info.h"
#include "bench/base/escape.h"
#include "bench/os/files.h"
#include "bench/os/machine.h"
#include "bench/os/process.h"
#include "bench/os/stop.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Appends the first line that git prints, or nothing if git fails.
static bool ask_git(const char *const *argv, struct buffer *line, struct failure *failure) {
    struct process_spec spec = {.argv = argv, .output_limit = 1 << 20};
    struct process_result result;
    bool ok = process_run(&spec, NULL, &result, failure);
    if (ok && process_succeeded(&result)) {
        const char *text = buffer_text(&result.output);
        buffer_append(line, text, strcspn(text, "\n"));
    }
    process_result_free(&result);
    return ok && buffer_check(line, failure);
}

// Runs a step that must succeed.
static bool run_step(const char *what, const struct process_spec *spec, struct failure *failure) {
    enum { ERRORS_SHOWN = 1500 };
    struct process_result result;
    bool ok = process_run(spec, NULL, &result, failure);
    if (ok && !process_succeeded(&result)) {
        size_t length = result.errors.length;
        size_t hidden = length > ERRORS_SHOWN ? length - ERRORS_SHOWN : 0;
        ok = fail_with(failure, OUTCOME_CANNOT, "could not %s; %s ended with:\n%s", what,
                       spec->argv[0], buffer_text(&result.errors) + hidden);
    }
    process_result_free(&result);
    return ok;
}

static bool find_commit(const char *remote, const char *revision, struct buffer *commit,
                        struct failure *failure) {
    struct buffer name = {0};
    buffer_printf(&name, "%s%s%s^{commit}", remote, *remote == '\0' ? "" : "/", revision);
    bool ok =
        buffer_check(&name, failure) && ask_git(WORDS("git", "rev-parse", "--verify", "--quiet",
                                                      "--end-of-options", buffer_text(&name)),
                                                commit, failure);
    buffer_free(&name);
    return ok;
}

// "origin", unless the checkout has only other remotes.
static bool find_remote(struct buffer *remote, struct failure *failure) {
    bool ok = ask_git(WORDS("git", "config", "remote.origin.url"), remote, failure);
    bool has_origin = remote->length > 0;
    buffer_truncate(remote, 0);
    ok = ok && (has_origin || ask_git(WORDS("git", "remote"), remote, failure));
    if (remote->length == 0) {
        buffer_puts(remote, "origin");
    }
    return ok && buffer_check(remote, failure);
}

static bool fail_unknown_revision(const char *option, const char *revision, const char *remote,
                                  struct failure *failure) {
    struct buffer shallow = {0};
    struct buffer branches = {0};
    struct buffer cure = {0};
    // A shallow clone usually follows one branch, so deepening it is not enough.
    buffer_printf(&branches, "+refs/heads/*:refs/remotes/%s/*", remote);
    buffer_puts(&cure, "git fetch --unshallow --tags ");
    escape_shell(&cure, remote);
    buffer_putc(&cure, ' ');
    escape_shell(&cure, buffer_text(&branches));
    if (ask_git(WORDS("git", "rev-parse", "--is-shallow-repository"), &shallow, failure) &&
        buffer_check(&branches, failure) && buffer_check(&cure, failure)) {
        if (strcmp(buffer_text(&shallow), "true") == 0) {
            fail_with(failure, OUTCOME_CANNOT,
                      "%s: '%s' is not a file, and this shallow clone lacks such a revision; fetch "
                      "it with:\n  %s",
                      option, revision, buffer_text(&cure));
        } else {
            fail_with(failure, OUTCOME_BAD_INPUT,
                      "%s: '%s' is neither a file nor a revision of this checkout", option,
                      revision);
        }
    }
    buffer_free(&shallow);
    buffer_free(&branches);
    buffer_free(&cure);
    return false;
}

static bool check_in_checkout(const char *option, const char *revision, struct failure *failure) {
    if (!program_exists("git")) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "%s: '%s' is not a file, and a revision needs git, which is not installed",
                         option, revision);
    }
    struct process_spec spec = {.argv = WORDS("git", "rev-parse", "--show-toplevel")};
    struct process_result result;
    bool ok = process_run(&spec, NULL, &result, failure);
    if (ok && !process_succeeded(&result)) {
        // Git's own words, since it may also be refusing a checkout that another user owns.
        ok = fail_with(failure, OUTCOME_BAD_INPUT,
                       "%s: '%s' is not a file, and a revision needs a kernelrace checkout; git "
                       "says:\n%s",
                       option, revision, buffer_text(&result.errors));
    }
    process_result_free(&result);
    return ok;
}

static bool check_is_kernelrace(const char *option, const char *revision, const char *commit,
                                struct failure *failure) {
    char landmark[160];
    snprintf(landmark, sizeof landmark, "%s:kernels/include/kernelrace.h", commit);
    struct buffer found = {0};
    bool ok = ask_git(WORDS("git", "rev-parse", "--verify", "--quiet", landmark), &found, failure);
    if (ok && found.length == 0) {
        ok = fail_with(failure, OUTCOME_BAD_INPUT,
                       "%s: '%s' is not a revision of kernelrace; for another project, build both "
                       "sides and use --gbench, or give two plugins",
                       option, revision);
    }
    buffer_free(&found);
    return ok;
}

bool revision_resolve(const char *option, const char *revision, struct buffer *commit,
                      struct failure *failure) {
    struct buffer remote = {0};
    bool ok =
        check_in_checkout(option, revision, failure) && find_commit("", revision, commit, failure);
    if (ok && commit->length == 0) {
        // The remote's HEAD is not ours, so HEAD~1 must not turn into origin/HEAD~1.
        bool is_local = strncmp(revision, "HEAD", strlen("HEAD")) == 0;
        ok = find_remote(&remote, failure) &&
             (is_local || find_commit(buffer_text(&remote), revision, commit, failure));
    }
    if (ok && commit->length == 0) {
        ok = fail_unknown_revision(option, revision, buffer_text(&remote), failure);
    }
    buffer_free(&remote);
    return ok && check_is_kernelrace(option, revision, buffer_text(commit), failure);
}

// A folder of the cache, and the paths in it.
struct workshop {
    struct buffer folder, lock, work, archive, built;
};

// Each toolchain gets its own folder for a commit.
static uint64_t toolchain_digest(void) {
    uint64_t digest = XXH3_64bits(build_info.compiler, strlen(build_info.compiler));
    for (const char *const *word = build_info.cmake_arguments; *word != NULL; word++) {
        digest = XXH3_64bits_withSeed(*word, strlen(*word), digest);
    }
    return digest;
}

static bool workshop_open(const char *commit, struct workshop *shop, struct failure *failure) {
    if (!folder_create_cache("builds", &shop->folder, failure)) {
        return false;
    }
    buffer_printf(&shop->folder, "/%s-%016" PRIx64, commit, toolchain_digest());
    const char *folder = buffer_text(&shop->folder);
    buffer_printf(&shop->lock, "%s/lock", folder);
    buffer_printf(&shop->work, "%s/work", folder);
    buffer_printf(&shop->archive, "%s/work/source.tar", folder);
    buffer_printf(&shop->built, "%s/work/build/bin/bench", folder);
    return buffer_check(&shop->folder, failure) && buffer_check(&shop->lock, failure) &&
           buffer_check(&shop->work, failure) && buffer_check(&shop->archive, failure) &&
           buffer_check(&shop->built, failure) && folder_create(folder, failure);
}

static void workshop_close(struct workshop *shop) {
    buffer_free(&shop->folder);
    buffer_free(&shop->lock);
    buffer_free(&shop->work);
    buffer_free(&shop->archive);
    buffer_free(&shop->built);
}

static bool export_commit(const char *commit, const struct workshop *shop,
                          struct failure *failure) {
    // From a subfolder, git would export only that.
    struct buffer top = {0};
    bool ok = ask_git(WORDS("git", "rev-parse", "--show-toplevel"), &top, failure);
    struct process_spec spec = {.argv = WORDS("git", "archive", "--format=tar", "--prefix=source/",
                                              "-o", buffer_text(&shop->archive), commit),
                                .folder = buffer_text(&top)};
    ok = ok && run_step("export the revision", &spec, failure);
    buffer_free(&top);
    return ok;
}

static bool compile(const struct workshop *shop, struct failure *failure) {
    const char *configure[32] = {"cmake", "-Ssource", "-Bbuild", "-DKR_BUILD_TESTS=OFF"};
    size_t count = 4;
    for (const char *const *word = build_info.cmake_arguments; *word != NULL; word++) {
        if (count + 1 == COUNT_OF(configure)) {
            return fail_with(failure, OUTCOME_CANNOT, "this build has too many CMake arguments");
        }
        configure[count++] = *word;
    }
    char jobs[16];
    snprintf(jobs, sizeof jobs, "%d", machine_threads());
    const char *const *steps[] = {
        WORDS("cmake", "-E", "tar", "xf", "source.tar", "--touch"), configure,
        WORDS("cmake", "--build", "build", "--target", "bench", "--parallel", jobs)};
    // A git hook or a make that started bench must not steer this build.
    struct process_spec spec = {
        .environment = WORDS("GIT_*", "MAKEFLAGS", "MFLAGS", "CMAKE_GENERATOR*",
                             program_exists("ninja") ? "CMAKE_GENERATOR=Ninja" : "CMAKE_GENERATOR"),
        .folder = buffer_text(&shop->work)};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(steps); i++) {
        spec.argv = steps[i];
        ok = run_step("build the revision", &spec, failure);
    }
    return ok;
}

// The executable appears by a rename, so one that exists is whole.
static bool build(const char *commit, const struct workshop *shop, const char *executable,
                  struct failure *failure) {
    const char *work = buffer_text(&shop->work);
    folder_remove(work); // of a build that was killed
    bool ok = folder_create(work, failure) && export_commit(commit, shop, failure) &&
              compile(shop, failure);
    if (ok && rename(buffer_text(&shop->built), executable) != 0) {
        ok = fail_with_errno(failure, "cannot keep the revision's bench as %s", executable);
    }
    folder_remove(work);
    return ok;
}

static bool build_under_lock(const char *commit, const struct workshop *shop,
                             const char *executable, struct failure *failure) {
    const char *path = buffer_text(&shop->lock);
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0) {
        return fail_with_errno(failure, "cannot create %s", path);
    }
    bool ok = true;
    while (ok && flock(lock, LOCK_EX) != 0) {
        ok =
            errno == EINTR ? stop_check(failure) : fail_with_errno(failure, "cannot lock %s", path);
    }
    // Whoever held the lock may have built it.
    ok = ok && (access(executable, X_OK) == 0 || build(commit, shop, executable, failure));
    close(lock);
    return ok;
}

bool revision_build(const char *commit, const struct observer *observer, struct buffer *executable,
                    struct failure *failure) {
    struct workshop shop = {0};
    bool ok = workshop_open(commit, &shop, failure);
    buffer_printf(executable, "%s/bench", buffer_text(&shop.folder));
    ok = ok && buffer_check(executable, failure);
    if (ok && access(buffer_text(executable), X_OK) != 0) {
        char note[256];
        snprintf(note, sizeof note, "building %.12s with %s; later runs reuse it", commit,
                 build_info.compiler);
        observer_note(observer, note);
        ok = build_under_lock(commit, &shop, buffer_text(executable), failure);
    }
    workshop_close(&shop);
    return ok;
}
