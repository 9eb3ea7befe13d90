#include "bench/project/copy.h"

#include <stdio.h>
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

static struct short_text name_of(const struct build_request *request, enum side side) {
    struct short_text name;
    snprintf(name.text, sizeof name.text, "%.*s", request->commits[side] != NULL ? 12 : 16,
             source_of(request, side));
    return name;
}

// The current folder's path from the repository's root, if the user's command might expect it; or
// "".
static struct path subfolder(const struct build_request *request) {
    struct path here = path_real(".");
    const char *inner =
        request->is_bench ? NULL : path_within(request->repository->root, here.text);
    return path_format("%s", inner != NULL && *inner != '\0' ? inner + 1 : "");
}

static bool fail_build(const struct build_request *request, enum side side,
                       const struct build *build, const struct process_result *result,
                       struct failure *failure) {
    struct buffer log = {0}, text = {0};
    struct path path = path_format("%s.log", build->folder), inner = subfolder(request);
    if (*inner.text != '\0') {
        buffer_printf(&text,
                      ". Builds start at the repository's root, so for a project in %s, begin "
                      "--build with 'cd %s &&' and add --cwd %s",
                      inner.text, inner.text, inner.text);
    }
    buffer_printf(&text, "; its log is %s\n", path.text);
    if (file_read(path.text, LOG_LIMIT, &log, &(struct failure){0})) {
        excerpt_log(&log, &text);
    }
    fail_with(failure, OUTCOME_CANNOT, "could not build %s: the command %s%s",
              name_of(request, side).text, process_describe(result).text, text.data);
    buffer_free(&log);
    buffer_free(&text);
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

static bool start_command(const struct build_request *request, struct build *build,
                          struct process **process, struct failure *failure) {
    struct buffer script = {0};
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
            buffer_printf(&note, "%s %s", note.length == 0 ? "building" : " and",
                          name_of(request, side).text);
        }
    }
    if (note.length > 0 && subfolder(request).text[0] != '\0') {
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
