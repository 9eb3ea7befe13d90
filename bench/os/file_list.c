#include "bench/os/files.h"

#include "bench/base/memory.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>

static int in_natural_order(const FTSENT **first, const FTSENT **second) {
    return strverscmp((*first)->fts_name, (*second)->fts_name);
}

// A broken link counts, so that reading it reports it.
static bool is_file_with(const FTSENT *entry, const char *ending) {
    size_t length = strlen(ending);
    return (entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE) &&
           entry->fts_namelen >= length &&
           strcmp(entry->fts_name + entry->fts_namelen - length, ending) == 0;
}

bool file_list_find(const char *option, const char *path, const char *ending,
                    struct file_list *files, struct failure *failure) {
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, in_natural_order);
    if (!walk) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s: cannot read %s: %s", option, path,
                         strerror(errno));
    }
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        int info = entry->fts_info;
        if (entry->fts_level != FTS_ROOTLEVEL && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (info == FTS_DNR || info == FTS_ERR || info == FTS_NS) {
            ok = fail_with(failure, OUTCOME_BAD_INPUT, "%s: cannot read %s: %s", option,
                           entry->fts_path, strerror(entry->fts_errno));
        } else if (is_file_with(entry, ending)) {
            files->paths =
                array_grow(files->paths, &files->capacity, files->count + 1, sizeof *files->paths);
            files->paths[files->count++] = xstrdup(entry->fts_path);
        }
    }
    fts_close(walk);
    return ok;
}

void file_list_free(struct file_list *files) {
    for (size_t i = 0; i < files->count; i++) {
        free(files->paths[i]);
    }
    free(files->paths);
    *files = (struct file_list){0};
}
