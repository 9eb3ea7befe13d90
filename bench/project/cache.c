#include "bench/os/files.h"
#include "bench/os/output_file.h"
#include "bench/os/stop.h"
#include "bench/project/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// A folder is whole once it has this file, which holds its size in bytes.
static const char FILLED[] = "filled";
enum { MAX_COPIES = 100 };

static bool find_cache(char cache[PATH_MAX], struct failure *failure) {
    // CI systems keep caches inside the working tree, of which this one must not become a part.
    char ignore[PATH_MAX];
    struct buffer path = {0};
    bool ok = folder_create_cache("builds", &path, failure) &&
              (realpath(path.data, cache) || fail_with_errno(failure, "cannot use %s", path.data));
    buffer_free(&path);
    return ok && path_join(ignore, cache, ".gitignore", failure) &&
           (access(ignore, F_OK) == 0 || output_save(ignore, "*\n", 2, failure));
}

static bool is_same_file(int descriptor, const char *path) {
    struct stat opened, named;
    return fstat(descriptor, &opened) == 0 && stat(path, &named) == 0 &&
           opened.st_ino == named.st_ino;
}

// Leaves `*lock` at -1 if another run is in the way, or has removed the folder meanwhile.
static bool try_lock(const char *folder, const char *name, int operation, int *lock,
                     struct failure *failure) {
    char path[PATH_MAX];
    *lock = -1;
    if (!stop_check(failure) || !folder_create(folder, failure) ||
        !path_join(path, folder, name, failure)) {
        return false;
    }
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return errno == ENOENT || fail_with_errno(failure, "cannot create %s", path);
    }
    bool is_locked = flock(descriptor, operation) == 0;
    bool ok = is_locked || errno == EWOULDBLOCK || errno == EINTR ||
              fail_with_errno(failure, "cannot lock %s", path);
    if (is_locked && is_same_file(descriptor, path)) {
        *lock = descriptor;
    } else {
        close(descriptor);
    }
    return ok;
}

bool cache_open(uint64_t key, bool is_shared, struct build *build, struct failure *failure) {
    char cache[PATH_MAX], folder[PATH_MAX], name[32];
    if (!find_cache(cache, failure)) {
        return false;
    }
    process_set_copies_folder(cache);
    for (int attempt = 0; attempt < MAX_COPIES; attempt++) {
        snprintf(name, sizeof name, "%016" PRIx64 "-%02d", key, is_shared ? 0 : attempt);
        if (!path_join(folder, cache, name, failure) ||
            !try_lock(folder, "in-use", is_shared ? LOCK_SH : LOCK_EX | LOCK_NB, &build->lock,
                      failure)) {
            return false;
        }
        if (build->lock >= 0) {
            utimensat(AT_FDCWD, folder, NULL, 0); // its last use
            memcpy(build->folder, folder, sizeof folder);
            return path_join(build->root, folder, "tree", failure);
        }
    }
    return fail_with(failure, OUTCOME_CANNOT, "too many runs are using %s", cache);
}

bool cache_lock_for_filling(const char *folder, int *lock, struct failure *failure) {
    bool ok = true;
    for (*lock = -1; ok && *lock < 0;) {
        ok = try_lock(folder, "filling", LOCK_EX, lock, failure);
    }
    return ok;
}

uint64_t cache_filled_size(const char *folder) {
    return system_file_number(system_file_read("%s/%s", folder, FILLED).text, 0);
}

bool cache_mark_filled(const char *folder, struct failure *failure) {
    char path[PATH_MAX], size[32];
    snprintf(size, sizeof size, "%" PRIu64 "\n", folder_size(folder) + 1);
    return path_join(path, folder, FILLED, failure) &&
           output_save(path, size, strlen(size), failure);
}

void cache_mark_unfilled(const char *folder) {
    char *path = xasprintf("%s/%s", folder, FILLED);
    unlink(path);
    free(path);
}

static void remove_unless_in_use(const char *cache, const char *folder) {
    int lock;
    if (!try_lock(folder, "in-use", LOCK_EX | LOCK_NB, &lock, &(struct failure){0}) || lock < 0) {
        return;
    }
    // Under another name, no run can start to use it while it is half gone.
    char *trash = xasprintf("%s/removed-XXXXXX", cache);
    if (mkdtemp(trash) != NULL) {
        cache_mark_unfilled(folder);
        rename(folder, trash);
        folder_remove(trash);
    }
    free(trash);
    close(lock);
}

static int newest_first(const FTSENT **first, const FTSENT **second) {
    struct timespec a = (*first)->fts_statp->st_mtim, b = (*second)->fts_statp->st_mtim;
    return a.tv_sec != b.tv_sec ? (a.tv_sec < b.tv_sec ? 1 : -1) : (int)(b.tv_nsec - a.tv_nsec);
}

void cache_trim(size_t max_builds, uint64_t max_bytes) {
    char cache[PATH_MAX];
    if (!find_cache(cache, &(struct failure){0})) {
        return;
    }
    FTS *walk = xcheck(fts_open((char *[]){cache, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, newest_first));
    uint64_t builds = 0, bytes = 0;
    for (FTSENT *entry; (entry = fts_read(walk)) != NULL;) {
        if (entry->fts_level == 1 && entry->fts_info == FTS_D) {
            fts_set(walk, entry, FTS_SKIP);
            uint64_t size = cache_filled_size(entry->fts_path);
            bytes += size > 0 ? size : folder_size(entry->fts_path);
            if (++builds > max_builds || bytes > max_bytes) {
                remove_unless_in_use(cache, entry->fts_path);
            }
        }
    }
    fts_close(walk);
}
