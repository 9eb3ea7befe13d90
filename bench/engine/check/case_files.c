#include "bench/engine/check/case_files.h"

#include "bench/base/array.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>

static bool is_case_of(const struct problem *problem, const FTSENT *entry) {
    const char *name = entry->fts_name;
    for (size_t i = 0; i < problem_count && entry->fts_level != FTS_ROOTLEVEL; i++) {
        size_t length = strlen(problems[i]->name);
        if (problems[i] != problem && strncmp(name, problems[i]->name, length) == 0 &&
            name[length] == '-') {
            return false;
        }
    }
    const char *ending = strrchr(name, '.');
    return ending && strcmp(ending, ".in") == 0;
}

static bool add(struct case_files *files, const char *path, struct failure *failure) {
    char **paths = array_grow(files->paths, &files->capacity, files->count + 1, sizeof *paths);
    if (!paths) {
        return fail_out_of_memory(failure);
    }
    files->paths = paths;
    paths[files->count] = strdup(path);
    return paths[files->count++] || fail_out_of_memory(failure);
}

static int in_natural_order(const FTSENT **first, const FTSENT **second) {
    return strverscmp((*first)->fts_name, (*second)->fts_name);
}

static bool visit(FTS *walk, FTSENT *entry, const struct problem *problem, struct case_files *files,
                  struct failure *failure) {
    if (entry->fts_level != FTS_ROOTLEVEL && entry->fts_name[0] == '.') {
        fts_set(walk, entry, FTS_SKIP);
        return true;
    }
    switch (entry->fts_info) {
    case FTS_DNR:
    case FTS_ERR:
    case FTS_NS:
        return fail_with(failure, OUTCOME_BAD_INPUT, "--cases: cannot read %s: %s", entry->fts_path,
                         strerror(entry->fts_errno));
    case FTS_F:
    case FTS_SLNONE: // a broken link, which reading will report
        return !is_case_of(problem, entry) || add(files, entry->fts_path, failure);
    default:
        return true;
    }
}

bool case_files_find(const char *path, const struct problem *problem, struct case_files *files,
                     struct failure *failure) {
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, in_natural_order);
    if (!walk) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "--cases: cannot read %s: %s", path,
                         strerror(errno));
    }
    bool listed = true;
    for (FTSENT *entry; listed && (entry = fts_read(walk));) {
        listed = visit(walk, entry, problem, files, failure);
    }
    fts_close(walk);
    return listed && (files->count > 0 ||
                      fail_with(failure, OUTCOME_CANNOT,
                                "--cases: there is no NAME.in for %s in %s", problem->name, path));
}

void case_files_free(struct case_files *files) {
    for (size_t i = 0; i < files->count; i++) {
        free(files->paths[i]);
    }
    free(files->paths);
    *files = (struct case_files){0};
}
