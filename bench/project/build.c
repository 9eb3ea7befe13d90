#include "bench/os/files.h"
#include "bench/project/copy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

static void name_side(const struct build_request *request, enum side side, struct buffer *text) {
    buffer_printf(text, "%.*s", request->commits[side] != NULL ? 12 : 16, source_of(request, side));
}

// The current folder's path from the repository's root, or NULL at the root.
static const char *subfolder(const struct build_request *request, char here[PATH_MAX]) {
    const char *inner =
        getcwd(here, PATH_MAX) ? path_within(request->repository->root, here) : NULL;
    return inner != NULL && *inner != '\0' ? inner + 1 : NULL;
}

static bool fail_build(const struct build_request *request, enum side side,
                       const struct build *build, const struct process_result *result,
                       struct failure *failure) {
    struct buffer log = {0}, text = {0};
    char *path = xasprintf("%s.log", build->folder), here[PATH_MAX];
    name_side(request, side, &text);
    buffer_puts(&text, ": the command ");
    process_describe(result, &text);
    const char *inner = subfolder(request, here);
    if (inner != NULL && !request->is_bench) {
        buffer_printf(&text,
                      ". Builds start at the repository's root, so for a project in %s, begin "
                      "--build with 'cd %s &&' and add --cwd %s",
                      inner, inner, inner);
    }
    buffer_printf(&text, "; its log is %s\n", path);
    if (file_read(path, LOG_LIMIT, &log, &(struct failure){0})) {
        excerpt_log(&log, &text);
    }
    fail_with(failure, OUTCOME_CANNOT, "could not build %s", text.data);
    buffer_free(&log);
    buffer_free(&text);
    free(path);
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
           links_redirect(request->repository->root, build, request->command == NULL, failure);
}

static bool record_links(struct build *build, struct buffer *script, struct failure *failure) {
    char *links = xasprintf("%s/links", build->folder);
    char *linkers =
        xasprintf("%.*slinkers", (int)(basename(build->folder) - build->folder), build->folder);
    bool ok = placements_record(&build->placements, links, linkers, script, failure);
    free(linkers);
    free(links);
    return ok;
}

static bool start_command(const struct build_request *request, struct build *build,
                          struct process **process, struct failure *failure) {
    struct buffer script = {0};
    // A bench has its kernels' placements inside it.
    bool ok = cache_write_settings(build, &script, failure) &&
              (request->is_bench || record_links(build, &script, failure));
    buffer_puts(&script, "exec /bin/sh -c \"$1\" >\"$2.log\" 2>&1 3>&-");
    // Neither a make that started bench nor the user's settings of ccache may steer this build.
    struct process_spec spec = {
        .argv = WORDS("/bin/sh", "-c", script.data, "sh", request->command, build->folder),
        .environment = WORDS("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "CCACHE_*"),
        .folder = build->root,
        .private_tmpdir = true};
    ok = ok && process_start(&spec, process, failure);
    buffer_free(&script);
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
    struct buffer note = {0};
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        builds[side].is_broken = false;
        is_due[side] = request->is_wanted[side] &&
                       strcmp(source_of(request, side), builds[side].commit.text) != 0;
        if (is_due[side] && request->command != NULL) {
            buffer_puts(&note, note.length == 0 ? "building " : " and ");
            name_side(request, side, &note);
        }
    }
    if (note.length > 0 && !request->is_bench && subfolder(request, (char[PATH_MAX]){0}) != NULL) {
        buffer_puts(&note, "; builds start at the repository's root, as do commands without --cwd");
    }
    if (note.length > 0 && !program_exists("ccache")) {
        buffer_puts(&note, "; with ccache installed, C and C++ build faster the next time");
    }
    observer_note(request->observer, buffer_text(&note));
    buffer_free(&note);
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
