#include "bench/os/machine.h"
#include "bench/os/output_file.h"
#include "bench/project/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

// The cache holds a numbered folder for each side that is in use, and ccache's files.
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

// Finds the build a folder that no other run is using, the same one if it can.
static bool cache_open(enum side side, struct build *build, struct failure *failure) {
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
        glob_t compilers = {0};
        glob(path_format("%s/[cg][cl+]*", folder).text, 0, NULL, &compilers);
        for (size_t i = 0; i < compilers.gl_pathc; i++) {
            const char *name = basename(compilers.gl_pathv[i]);
            if (fnmatch("@(cc|c++|gcc|g++|clang|clang++)?(-[0-9]*)", name, FNM_EXTMATCH) == 0 &&
                file_is_machine_code(program_find(name).text)) {
                int ignored = symlink(ccache, path_format("%s/%s", tools, name).text);
                (void)ignored; // it may be there already
            }
        }
        globfree(&compilers);
    }
    free(folders);
}

// Appends the shell text that sends the build's compilers through ccache, if that is installed.
static bool cache_write_settings(const struct build *build, struct buffer *script,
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

enum { LOG_LIMIT = 256 << 20, LOG_SHOWN = 1400 };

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

static const char *source_of(const struct build_request *request, enum side side) {
    return request->commits[side] != NULL ? request->commits[side] : "the working tree";
}

static struct phrase name_of(const struct build_request *request, enum side side) {
    return phrase_of(request->commits[side] != NULL ? "%.12s" : "%s", source_of(request, side));
}

static bool fail_build(const struct build_request *request, enum side side,
                       const struct build *build, const struct process_result *result,
                       struct failure *failure) {
    AUTO(buffer) log = {0}, text = {0};
    struct path path = path_format("%s.log", build->folder), here = path_real(".");
    const char *inner = path_within(request->repository->root.text, here.text);
    if (!request->is_bench && inner != NULL && *inner != '\0') {
        buffer_printf(&text,
                      ". Builds start at the repository's root, so for a project in %s, begin "
                      "--build with 'cd %s &&' and add --cwd %s",
                      inner + 1, inner + 1, inner + 1);
    }
    buffer_printf(&text, "; its log is %s\n", path.text);
    if (file_read(path.text, LOG_LIMIT, &log, &(struct failure){0})) {
        excerpt_log(&log, &text);
    }
    fail_with(failure, OUTCOME_CANNOT, "could not build %s: the command %s%s",
              name_of(request, side).text, process_describe(result).text, text.data);
    return false;
}

static bool copy_sources(const struct build_request *request, enum side side, struct build *build,
                         struct failure *failure) {
    const char *commit = request->commits[side];
    build->commit.text[0] = '\0';
    placements_free(&build->placements);
    if (build->folder[0] == '\0' && !cache_open(side, build, failure)) {
        return false;
    }
    folder_remove(build->folder); // an earlier commit's, or that of a run that was killed
    if (access(build->folder, F_OK) == 0) {
        return fail_with(failure, OUTCOME_CANNOT, "cannot remove the old copy %s", build->folder);
    }
    return folder_create(build->root, failure) &&
           (commit != NULL ? checkout_commit(request->repository, commit, build->root,
                                             request->observer, failure)
                           : working_tree_copy(request->repository, build->root, request->observer,
                                               failure)) &&
           links_redirect(request->repository->root.text, build, request->command == NULL, failure);
}

static bool start_command(const struct build_request *request, struct build *build,
                          struct process **process, struct failure *failure) {
    AUTO(buffer) script = {0};
    struct path links = path_format("%s/links", build->folder);
    struct path linkers = path_format("%s/linkers", path_parent(build->folder).text);
    // A bench has its kernels' placements inside it.
    bool ok = cache_write_settings(build, &script, failure) &&
              (request->is_bench ||
               placements_record(&build->placements, links.text, linkers.text, &script, failure));
    buffer_puts(&script, "exec /bin/sh -c \"$1\" >\"$2.log\" 2>&1 3>&-");
    // Neither a make that started bench nor the user's settings of ccache may steer this build.
    struct process_spec spec = {
        .argv = WORDS("/bin/sh", "-c", script.data, "sh", request->command, build->folder),
        .environment = WORDS("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "CCACHE_*"),
        .folder = build->root,
        .private_tmpdir = true};
    ok = ok && process_start(&spec, process, failure);
    return ok;
}

// Leaves a side due if its command failed beside the other's, which may have been in its way.
static bool build_sides(const struct build_request *request, struct build builds[SIDE_COUNT],
                        bool is_due[SIDE_COUNT], size_t most, struct failure *failure) {
    struct process *processes[SIDE_COUNT] = {0};
    enum side sides[SIDE_COUNT];
    size_t count = 0;
    bool ok = true;
    for (enum side side = SIDE_BASE; ok && side < SIDE_COUNT && count < most; side++) {
        if (is_due[side]) {
            sides[count] = side;
            ok = copy_sources(request, side, &builds[side], failure) &&
                 (request->command == NULL ||
                  start_command(request, &builds[side], &processes[count], failure));
            count++;
        }
    }
    ok = ok && (request->command == NULL || process_finish_all(processes, NULL, count, failure));
    for (size_t i = 0; i < count; i++) {
        struct build *build = &builds[sides[i]];
        if (ok && (processes[i] == NULL || process_succeeded(process_ended(processes[i])))) {
            snprintf(build->commit.text, sizeof build->commit.text, "%s",
                     source_of(request, sides[i]));
            is_due[sides[i]] = false;
        } else if (ok && count == 1) {
            build->is_broken = true;
            ok = fail_build(request, sides[i], build, process_ended(processes[i]), failure);
        }
        process_free(processes[i]);
    }
    return ok;
}

bool builds_make(const struct build_request *request, struct build builds[SIDE_COUNT],
                 struct failure *failure) {
    bool is_due[SIDE_COUNT], ok = true;
    struct phrase note = {0};
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        builds[side].is_broken = false;
        is_due[side] = request->is_wanted[side] &&
                       strcmp(source_of(request, side), builds[side].commit.text) != 0;
        if (is_due[side] && request->command != NULL) {
            phrase_add(&note, "%s %s", *note.text ? " and" : "building",
                       name_of(request, side).text);
        }
    }
    observer_note(request->observer, note.text);
    for (size_t most = SIDE_COUNT; ok && (is_due[SIDE_BASE] || is_due[SIDE_HEAD]); most = 1) {
        ok = build_sides(request, builds, is_due, most, failure);
    }
    return ok;
}

void build_close(struct build *build) {
    if (build->folder[0] != '\0') {
        folder_remove(build->folder);
        close(build->lock);
    }
    placements_free(&build->placements);
    *build = (struct build){0};
}
