// The cache holds a numbered folder for each side that is in use, and ccache's files.
#include "bench/os/machine.h"
#include "bench/os/output_file.h"
#include "bench/project/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { MAX_COPIES = 100 };

static bool find_cache(struct path *cache, struct failure *failure) {
    const char *all = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    bool is_chosen = all != NULL && *all == '/';
    if (!is_chosen && (home == NULL || *home != '/')) {
        return fail_with(failure, OUTCOME_CANNOT,
                         "there is no cache folder: set XDG_CACHE_HOME or HOME");
    }
    struct path path =
        path_format("%s%s/kernelrace/sides", is_chosen ? all : home, is_chosen ? "" : "/.cache");
    // CI systems keep caches inside the working tree, of which this one must not become a part.
    struct path ignore = path_format("%s/.gitignore", path.text);
    return folder_create(path.text, failure) &&
           (realpath(path.text, cache->text) ||
            fail_with_errno(failure, "cannot use %s", path.text)) &&
           (access(ignore.text, F_OK) == 0 || output_save(ignore.text, "*\n", 2, failure));
}

bool cache_open(enum side side, struct build *build, struct failure *failure) {
    struct path cache;
    if (!find_cache(&cache, failure)) {
        return false;
    }
    process_set_copies_folder(cache.text);
    for (int number = (int)side; number < MAX_COPIES; number += SIDE_COUNT) {
        struct path lock = path_format("%s/%02d.lock", cache.text, number);
        build->lock = open(lock.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (build->lock >= 0 && flock(build->lock, LOCK_EX | LOCK_NB) == 0) {
            // Neither is longer than the lock's path, so both fit.
            memcpy(build->folder, path_format("%s/%02d", cache.text, number).text, PATH_MAX);
            memcpy(build->root, path_format("%s/tree", build->folder).text, PATH_MAX);
            return true;
        }
        bool is_taken =
            errno == EWOULDBLOCK || fail_with_errno(failure, "cannot lock %s", lock.text);
        close(build->lock);
        if (!is_taken) {
            return false;
        }
    }
    return fail_with(failure, OUTCOME_CANNOT, "too many runs are using %s", cache.text);
}

// A script is left alone, since ccache cannot tell when what it calls has changed.
static void link_compilers(const char *ccache, const char *tools) {
    char *folders = xstrdup(getenv("PATH"));
    for (char *rest = folders, *folder; (folder = strsep(&rest, ":")) != NULL;) {
        struct path pattern = path_format("%s/{cc,c++,gcc,g++,clang,clang++}{,-[0-9]*}", folder);
        glob_t compilers = {0};
        glob(pattern.text, GLOB_BRACE, NULL, &compilers);
        for (size_t i = 0; i < compilers.gl_pathc; i++) {
            const char *name = basename(compilers.gl_pathv[i]);
            if (file_is_machine_code(program_find(name).text)) {
                int ignored = symlink(ccache, path_format("%s/%s", tools, name).text);
                (void)ignored; // it may be there already
            }
        }
        globfree(&compilers);
    }
    free(folders);
}

bool cache_write_settings(const struct build *build, struct buffer *script,
                          struct failure *failure) {
    struct path ccache = path_real(program_find("ccache").text);
    struct path tools = path_format("%s/bin", build->folder);
    if (getenv("PATH") == NULL || *ccache.text == '\0') {
        return true;
    }
    if (!folder_create(tools.text, failure)) {
        return false;
    }
    link_compilers(ccache.text, tools.text);
    // The direct mode would miss a new header that hides an old one, and -march=native means
    // another thing on another CPU.
    escape_command(script,
                   "export CCACHE_CONFIGPATH=/dev/null CCACHE_NODIRECT=1 CCACHE_NAMESPACE=%s "
                   "CCACHE_DIR=%s/ccache PATH=%s:\"$PATH\"\n",
                   machine_cpu_name().text, path_parent(build->folder).text, tools.text);
    // Nor does ccache see a file that the assembler includes.
    buffer_puts(script,
                "grep -rqsE '[.]include[[:space:]]*[\\]?\"' --include='*.[chsS]' "
                "--include='*.[ch][px][px]' --include='*.cc' . && export CCACHE_DISABLE=1\n");
    return true;
}
