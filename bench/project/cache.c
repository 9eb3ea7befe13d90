#include "bench/project/cache.h"

#include "bench/base/memory.h"
#include "bench/os/files.h"
#include "bench/os/output_file.h"
#include "bench/os/stop.h"
#include "bench/os/system_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// A folder is whole once it has this file, which holds its size in bytes.
static const char FILLED[] = "filled";
enum { MOST_COPIES = 100 };

static bool open_cache(struct buffer *cache, struct failure *failure) {
    // CI systems keep caches inside the working tree, of which this one must not become a part.
    char ignore[PATH_MAX];
    return folder_create_cache("builds", cache, failure) &&
           path_join(ignore, cache->data, ".gitignore", failure) &&
           (access(ignore, F_OK) == 0 || output_save(ignore, "*\n", 2, failure));
}

static bool is_same_file(int descriptor, const char *path) {
    struct stat opened, named;
    return fstat(descriptor, &opened) == 0 && stat(path, &named) == 0 &&
           opened.st_ino == named.st_ino;
}

// Leaves `*lock` at -1 if another run is in the way, or has removed the folder meanwhile.
static bool try_lock(const char *folder, int operation, int *lock, struct failure *failure) {
    char path[PATH_MAX];
    *lock = -1;
    if (!path_join(path, folder, "in-use", failure)) {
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

bool cache_open(uint64_t key, bool is_shared, struct cache_entry *entry, struct failure *failure) {
    struct buffer cache = {0};
    bool ok = open_cache(&cache, failure);
    entry->lock = -1;
    for (int attempt = 0; ok && entry->lock < 0; attempt++) {
        char name[32];
        snprintf(name, sizeof name, "%016" PRIx64 "-%02d", key, is_shared ? 0 : attempt);
        ok =
            (attempt < MOST_COPIES ||
             fail_with(failure, OUTCOME_CANNOT, "too many runs are using %s", cache.data)) &&
            stop_check(failure) && path_join(entry->folder, cache.data, name, failure) &&
            folder_create(entry->folder, failure) &&
            try_lock(entry->folder, is_shared ? LOCK_SH : LOCK_EX | LOCK_NB, &entry->lock, failure);
    }
    if (ok) {
        utimensat(AT_FDCWD, entry->folder, NULL, 0);
    } else {
        entry->folder[0] = '\0';
    }
    buffer_free(&cache);
    return ok;
}

void cache_close(struct cache_entry *entry) {
    if (entry->folder[0] != '\0') {
        close(entry->lock);
        entry->folder[0] = '\0';
    }
}

bool cache_lock_for_filling(const struct cache_entry *entry, int *lock, struct failure *failure) {
    char path[PATH_MAX];
    if (!path_join(path, entry->folder, "filling", failure)) {
        return false;
    }
    *lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (*lock < 0) {
        return fail_with_errno(failure, "cannot create %s", path);
    }
    while (flock(*lock, LOCK_EX) != 0) {
        if (errno != EINTR ? !fail_with_errno(failure, "cannot lock %s", path)
                           : !stop_check(failure)) {
            close(*lock);
            return false;
        }
    }
    return true;
}

// 0 if the folder is not whole.
static uint64_t filled_size(const char *folder) {
    struct system_file file;
    return system_file_read(&file, "%s/%s", folder, FILLED) ? system_file_number(file.text, 0) : 0;
}

bool cache_is_filled(const struct cache_entry *entry) {
    return filled_size(entry->folder) > 0;
}

bool cache_mark_filled(const struct cache_entry *entry, struct failure *failure) {
    char path[PATH_MAX], size[32];
    snprintf(size, sizeof size, "%" PRIu64 "\n", folder_size(entry->folder) + 1);
    return path_join(path, entry->folder, FILLED, failure) &&
           output_save(path, size, strlen(size), failure);
}

struct stored_build {
    char name[NAME_MAX + 1];
    double last_use;
};

static int newest_first(const void *first, const void *second) {
    double a = ((const struct stored_build *)first)->last_use;
    double b = ((const struct stored_build *)second)->last_use;
    return (a < b) - (a > b);
}

// Returns as many as memory allows, which the caller frees.
static struct stored_build *list_builds(const char *cache, size_t *count) {
    struct stored_build *builds = NULL;
    size_t capacity = 0;
    DIR *listing = opendir(cache);
    if (listing == NULL) {
        return NULL;
    }
    for (const struct dirent *item; (item = readdir(listing)) != NULL;) {
        struct stat facts;
        if (item->d_name[0] == '.' ||
            fstatat(dirfd(listing), item->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISDIR(facts.st_mode)) {
            continue;
        }
        struct stored_build *grown = array_grow(builds, &capacity, *count + 1, sizeof *grown);
        if (grown == NULL) {
            break;
        }
        builds = grown;
        snprintf(builds[*count].name, sizeof builds->name, "%s", item->d_name);
        builds[(*count)++].last_use =
            (double)facts.st_mtim.tv_sec + (double)facts.st_mtim.tv_nsec / 1e9;
    }
    closedir(listing);
    return builds;
}

static void remove_unless_in_use(const char *cache, const char *folder) {
    struct failure ignored = {0};
    char filled[PATH_MAX], trash[PATH_MAX];
    int lock;
    if (!try_lock(folder, LOCK_EX | LOCK_NB, &lock, &ignored) || lock < 0) {
        return;
    }
    // Under another name, no run can start to use it while it is half gone.
    if (path_join(filled, folder, FILLED, &ignored) &&
        path_join(trash, cache, "removed-XXXXXX", &ignored) && mkdtemp(trash) != NULL) {
        unlink(filled);
        rename(folder, trash);
        folder_remove(trash);
    }
    close(lock);
}

void cache_trim(size_t most_builds, uint64_t most_bytes) {
    struct failure ignored = {0};
    struct buffer cache = {0};
    size_t count = 0;
    struct stored_build *builds =
        open_cache(&cache, &ignored) ? list_builds(cache.data, &count) : NULL;
    if (builds != NULL) {
        qsort(builds, count, sizeof *builds, newest_first);
    }
    uint64_t bytes = 0;
    char folder[PATH_MAX];
    for (size_t i = 0; builds != NULL && i < count; i++) {
        if (path_join(folder, cache.data, builds[i].name, &ignored)) {
            uint64_t size = filled_size(folder);
            bytes += size > 0 ? size : folder_size(folder);
            if (i >= most_builds || bytes > most_bytes) {
                remove_unless_in_use(cache.data, folder);
            }
        }
    }
    free(builds);
    buffer_free(&cache);
}
