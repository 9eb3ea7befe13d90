#include "bench/cli/output/paths.h"

#include "bench/os/output_file.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A file; or, if `name` is not empty, the folder in which a file of that name would be made.
struct identity {
    struct stat status;
    char name[PATH_MAX];
};

static char *last_part(char *path) {
    char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

static bool identify(const char *path, struct identity *identity) {
    identity->name[0] = '\0';
    if (strcmp(path, "-") == 0) {
        return fstat(STDOUT_FILENO, &identity->status) == 0;
    }
    if (stat(path, &identity->status) == 0) {
        return true;
    }
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s", path) >= PATH_MAX || !path_follow_links(folder)) {
        return false;
    }
    char *name = last_part(folder);
    memcpy(identity->name, name, strlen(name) + 1);
    *name = '\0';
    return stat(name == folder ? "." : folder, &identity->status) == 0;
}

static bool same_identity(const char *first, const char *second) {
    struct identity a;
    struct identity b;
    return identify(first, &a) && identify(second, &b) && a.status.st_dev == b.status.st_dev &&
           a.status.st_ino == b.status.st_ino && strcmp(a.name, b.name) == 0;
}

bool paths_collide(const char *first, const char *second) {
    if (strcmp(first, "-") == 0 && strcmp(second, "-") == 0) {
        return true;
    }
    return same_identity(first, second) && !same_identity(first, "/dev/null");
}
