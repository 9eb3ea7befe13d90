#include "bench/project/build_key.h"

#include "bench/base/memory.h"
#include "bench/os/files.h"
#include "bench/project/git.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

// Variables that tell one terminal, login or CI job from the next.
static const char *const INCIDENTAL[] = {
    "_=*",         "PWD=*",           "OLDPWD=*",         "SHLVL=*",
    "TMPDIR=*",    "TERM*",           "COLORTERM=*",      "NO_COLOR=*",
    "COLUMNS=*",   "LINES=*",         "WINDOWID=*",       "TMUX*",
    "STY=*",       "SSH_*",           "XDG_SESSION_*",    "DBUS_*",
    "HOSTNAME=*",  "GITHUB_*",        "RUNNER_*",         "ACTIONS_*",
    "CI_*",        "GIT_*",           "MAKEFLAGS=*",      "MFLAGS=*",
    "MAKELEVEL=*", "INVOCATION_ID=*", "JOURNAL_STREAM=*", "SYSTEMD_EXEC_PID=*"};

// An upgrade of one of these must not leave the base with the old one's code.
static const char *const COMPILERS[] = {"cc",      "c++",   "gcc", "g++",  "clang",
                                        "clang++", "rustc", "go",  "javac"};

static bool is_incidental(const char *variable) {
    for (size_t i = 0; i < COUNT_OF(INCIDENTAL); i++) {
        if (fnmatch(INCIDENTAL[i], variable, 0) == 0) {
            return true;
        }
    }
    return false;
}

// A sum, so that their order does not matter.
static uint64_t digest_environment(void) {
    uint64_t sum = 0;
    for (char *const *variable = environ; *variable != NULL; variable++) {
        sum += is_incidental(*variable) ? 0 : XXH3_64bits(*variable, strlen(*variable));
    }
    return sum;
}

static uint64_t digest_compiler(const char *name, uint64_t digest) {
    char path[PATH_MAX];
    struct stat facts;
    if (name == NULL || stat(program_find(name, path) ? path : name, &facts) != 0) {
        return digest;
    }
    const int64_t identity[] = {facts.st_size, facts.st_mtime};
    return XXH3_64bits_withSeed(identity, sizeof identity, digest);
}

bool build_key(const struct repository *repository, const struct build_recipe *recipe,
               uint64_t *key, struct failure *failure) {
    *key = XXH3_64bits(recipe->command, strlen(recipe->command));
    if (recipe->is_self_contained) {
        return true;
    }
    *key =
        digest_compiler(getenv("CC"), digest_compiler(getenv("CXX"), *key ^ digest_environment()));
    for (size_t i = 0; i < COUNT_OF(COMPILERS); i++) {
        *key = digest_compiler(COMPILERS[i], *key);
    }
    // A build that went without a submodule is out of date once the user has it.
    struct buffer submodules = {0};
    struct git_call call = {.repository = repository,
                            .words = WORDS("config", "--get-regexp", "^submodule\\.")};
    bool ok = git_run(call, &submodules, failure);
    *key = XXH3_64bits_withSeed(buffer_text(&submodules), submodules.length, *key);
    buffer_free(&submodules);
    return ok;
}
