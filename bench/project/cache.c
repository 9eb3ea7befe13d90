// The cache holds a numbered folder for each side that is in use, and ccache's files.
#include "bench/os/files.h"
#include "bench/os/machine.h"
#include "bench/os/output_file.h"
#include "bench/project/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { MAX_COPIES = 100 };

static bool find_cache(char cache[PATH_MAX], struct failure *failure) {
    // CI systems keep caches inside the working tree, of which this one must not become a part.
    char ignore[PATH_MAX];
    struct buffer path = {0};
    bool ok = folder_create_cache("sides", &path, failure) &&
              (realpath(path.data, cache) || fail_with_errno(failure, "cannot use %s", path.data));
    buffer_free(&path);
    return ok && path_join(ignore, cache, ".gitignore", failure) &&
           (access(ignore, F_OK) == 0 || output_save(ignore, "*\n", 2, failure));
}

bool cache_open(enum side side, struct build *build, struct failure *failure) {
    char cache[PATH_MAX], path[PATH_MAX], name[32];
    if (!find_cache(cache, failure)) {
        return false;
    }
    process_set_copies_folder(cache);
    for (int number = (int)side; number < MAX_COPIES; number += SIDE_COUNT) {
        snprintf(name, sizeof name, "%02d.lock", number);
        if (!path_join(path, cache, name, failure)) {
            return false;
        }
        build->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (build->lock < 0) {
            return fail_with_errno(failure, "cannot create %s", path);
        }
        if (flock(build->lock, LOCK_EX | LOCK_NB) == 0) {
            *strrchr(path, '.') = '\0';
            memcpy(build->folder, path, sizeof path);
            return path_join(build->root, path, "tree", failure);
        }
        bool is_taken = errno == EWOULDBLOCK || fail_with_errno(failure, "cannot lock %s", path);
        close(build->lock);
        if (!is_taken) {
            return false;
        }
    }
    return fail_with(failure, OUTCOME_CANNOT, "too many runs are using %s", cache);
}

// A script is left alone, since ccache cannot tell when what it calls has changed.
static void link_compilers(const char *ccache, const char *tools) {
    char *folders = xstrdup(getenv("PATH")), found[PATH_MAX];
    for (char *rest = folders, *folder; (folder = strsep(&rest, ":")) != NULL;) {
        char *pattern = xasprintf("%s/{cc,c++,gcc,g++,clang,clang++}{,-[0-9]*}", folder);
        glob_t compilers = {0};
        glob(pattern, GLOB_BRACE, NULL, &compilers);
        for (size_t i = 0; i < compilers.gl_pathc; i++) {
            const char *name = basename(compilers.gl_pathv[i]);
            char *link = xasprintf("%s/%s", tools, name);
            if (program_find(name, found) && file_is_machine_code(found)) {
                int ignored = symlink(ccache, link); // it may be there already
                (void)ignored;
            }
            free(link);
        }
        globfree(&compilers);
        free(pattern);
    }
    free(folders);
}

bool cache_write_settings(const struct build *build, struct buffer *script,
                          struct failure *failure) {
    char found[PATH_MAX], ccache[PATH_MAX], tools[PATH_MAX];
    if (getenv("PATH") == NULL || !program_find("ccache", found) || !realpath(found, ccache)) {
        return true;
    }
    if (!path_join(tools, build->folder, "bin", failure) || !folder_create(tools, failure)) {
        return false;
    }
    link_compilers(ccache, tools);
    // The direct mode would miss a new header that hides an old one, and -march=native means
    // another thing on another CPU.
    buffer_puts(script, "export CCACHE_CONFIGPATH=/dev/null CCACHE_NODIRECT=1 CCACHE_NAMESPACE=");
    escape_shell(script, machine_cpu_name().text);
    char *files =
        xasprintf("%.*sccache", (int)(basename(build->folder) - build->folder), build->folder);
    buffer_puts(script, " CCACHE_DIR=");
    escape_shell(script, files);
    buffer_puts(script, " PATH=");
    escape_shell(script, tools);
    // Nor does ccache see a file that the assembler includes.
    buffer_puts(script,
                ":\"$PATH\"\ngrep -rqsE '[.]include[[:space:]]*[\\]?\"' --include='*.[chsS]' "
                "--include='*.[ch][px][px]' --include='*.cc' . && export CCACHE_DISABLE=1\n");
    free(files);
    return true;
}
