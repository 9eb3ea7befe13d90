#include "bench/os/files.h"

#include "bench/base/text.h"
#include "bench/os/stop.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <poll.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct path path_format(const char *format, ...) {
    struct path path;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    return path;
}

struct path path_parent(const char *path) {
    const char *slash = strrchr(path, '/');
    return path_format("%.*s", slash != NULL ? (int)(slash - path) : 0, path);
}

struct path path_real(const char *path) {
    struct path real;
    return realpath(path, real.text) != NULL ? real : (struct path){""};
}

struct path path_of_link(const char *link) {
    struct path target = {""};
    return readlink(link, target.text, PATH_MAX) > 0 ? target : (struct path){""};
}

struct path path_of_bench(void) {
    return path_of_link("/proc/self/exe");
}

struct path path_beside_bench(const char *built, const char *installed, const char *name) {
    struct path folder = path_parent(path_of_bench().text);
    struct path found = path_real(path_format("%s/%s/%s", folder.text, built, name).text);
    return *found.text != '\0'
               ? found
               : path_real(path_format("%s/%s/%s", folder.text, installed, name).text);
}

// Whether a failed read or write is worth repeating. A descriptor may be inherited non-blocking.
static bool may_retry(int descriptor, short events) {
    if (errno == EAGAIN && poll(&(struct pollfd){descriptor, events, 0}, 1, -1) > 0) {
        return true;
    }
    return errno == EINTR && !stop_signal();
}

static bool read_to_end(int descriptor, const char *name, uint64_t limit, struct buffer *contents,
                        struct failure *failure) {
    struct stat facts;
    bool too_large =
        fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode) && (uint64_t)facts.st_size > limit;
    for (uint64_t total = 0; !too_large; too_large = total > limit) {
        char bytes[65536];
        ssize_t count = read(descriptor, bytes, sizeof bytes);
        if (count == 0) {
            return true;
        }
        if (count > 0) {
            buffer_append(contents, bytes, (size_t)count);
            total += (uint64_t)count;
        } else if (errno == EISDIR) {
            return fail_with(failure, OUTCOME_BAD_INPUT, "%s is a folder, not a file", name);
        } else if (!may_retry(descriptor, POLLIN)) {
            return fail_with_errno(failure, "cannot read %s", name);
        }
    }
    return fail_with(failure, OUTCOME_BAD_INPUT, "%s is larger than the limit of %s", name,
                     units_bytes((double)limit).text);
}

bool file_read(const char *path, uint64_t limit, struct buffer *contents, struct failure *failure) {
    if (strcmp(path, "-") == 0) {
        return read_to_end(STDIN_FILENO, "standard input", limit, contents, failure);
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    }
    bool done = read_to_end(descriptor, path, limit, contents, failure);
    close(descriptor);
    return done;
}

bool descriptor_write(int descriptor, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, (const char *)bytes + done, size - done);
        if (count >= 0) {
            done += (size_t)count;
        } else if (!may_retry(descriptor, POLLOUT)) {
            return false;
        }
    }
    return true;
}

bool program_is_at(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && access(path, X_OK) == 0;
}

struct path program_find(const char *name) {
    const char *folders = getenv("PATH");
    for (const char *folder = folders ? folders : "/bin:/usr/bin";; folder++) {
        int length = (int)strcspn(folder, ":");
        struct path path = path_format("%.*s%s/%s", length, folder, length ? "" : ".", name);
        if (program_is_at(path.text)) {
            return path;
        }
        folder += length;
        if (*folder == '\0') {
            return (struct path){""};
        }
    }
}

bool program_exists(const char *name) {
    return program_find(name).text[0] != '\0';
}

bool file_is_machine_code(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        return false;
    }
    struct system_file start = system_file_read("%s", path);
    return memcmp(start.text, "\177ELF", 4) == 0 || memcmp(start.text, "!<arch>\n", 8) == 0;
}

const char *path_within(const char *folder, const char *path) {
    size_t length = strlen(folder);
    bool starts_so = strncmp(path, folder, length) == 0;
    return starts_so && (path[length] == '/' || path[length] == '\0') ? path + length : NULL;
}

char *path_into(const char *folder, const char *path) {
    char *whole = xasprintf("%s%s", path[0] == '/' ? "" : "./", path), *rest = NULL;
    // The longest start of the path that leads into the folder, unless a ".." leaves it again.
    for (char *end = strchr(whole, '\0'); rest == NULL && end != NULL && !path_within("/..", end);
         end = memrchr(whole, '/', (size_t)(end - whole))) {
        struct path real = path_real(path_format("%.*s", (int)(end - whole), whole).text);
        const char *inner = path_within(folder, real.text);
        rest = inner != NULL ? xasprintf("%s%s", inner, end) : NULL;
    }
    free(whole);
    return rest;
}

bool path_is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool path_is_systems(const char *path) {
    static const char *const folders[] = {"/bin",       "/lib",       "/usr/bin",     "/usr/lib",
                                          "/usr/lib64", "/usr/share", "/usr/include", "/etc",
                                          "/proc",      "/sys",       "/nix/store"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        found |= path_within(folders[i], path) != NULL;
    }
    return found;
}

bool folder_create(const char *path, struct failure *failure) {
    for (const char *end = path; *end != '\0' && !path_is_folder(path);) {
        end = strchrnul(end + 1, '/');
        struct path start = path_format("%.*s", (int)(end - path), path);
        if (!path_is_folder(start.text) && mkdir(start.text, 0777) != 0 && errno != EEXIST) {
            return fail_with_errno(failure, "cannot create the folder %s", path);
        }
    }
    errno = ENOTDIR;
    return path_is_folder(path) || fail_with_errno(failure, "cannot create the folder %s", path);
}

void folder_remove(const char *path) {
    char *roots[] = {(char *)path, NULL};
    FTS *walk = path ? fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL) : NULL;
    if (walk == NULL) {
        return;
    }
    for (const FTSENT *entry; (entry = fts_read(walk)) != NULL;) {
        if (entry->fts_info == FTS_D) {
            chmod(entry->fts_path, S_IRWXU); // Go and Bazel leave folders that are read-only.
        } else {
            remove(entry->fts_path);
        }
    }
    fts_close(walk);
}

// Every scratch folder that this process has made.
static struct scratch {
    struct scratch *next;
    char *path;
} * _Atomic all_scratch;

const char *folder_create_scratch(struct failure *failure) {
    const char *chosen = getenv("TMPDIR"), *parent = chosen && *chosen == '/' ? chosen : "/tmp";
    struct path path = path_format("%s/kernelrace-XXXXXX", parent);
    if (mkdtemp(path.text) == NULL) {
        fail_with_errno(failure, "cannot create a folder in %s", parent);
        return NULL;
    }
    struct scratch *scratch = xcalloc(1, sizeof *scratch);
    scratch->path = xstrdup(path.text);
    scratch->next = atomic_exchange(&all_scratch, scratch);
    return scratch->path;
}

void folder_remove_all_scratch(void) {
    for (const struct scratch *scratch = all_scratch; scratch != NULL; scratch = scratch->next) {
        folder_remove(scratch->path);
    }
}

static bool fail_to_hold(uint64_t size, int *descriptor, struct failure *failure) {
    fail_with_errno(failure, "cannot hold %s in memory", units_bytes((double)size).text);
    close(*descriptor);
    *descriptor = -1;
    return false;
}

bool memory_file_create(uint64_t size, int *descriptor, struct failure *failure) {
    *descriptor = memfd_create("kernelrace", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    return (*descriptor >= 0 && ftruncate(*descriptor, (off_t)size) == 0) ||
           fail_to_hold(size, descriptor, failure);
}

bool memory_file_seal(int descriptor, struct failure *failure) {
    int seals = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE | F_SEAL_SEAL;
    return fcntl(descriptor, F_ADD_SEALS, seals) == 0 ||
           fail_with_errno(failure, "cannot seal a file in memory");
}

bool memory_file_from(const void *bytes, size_t size, int *descriptor, struct failure *failure) {
    if (!memory_file_create(0, descriptor, failure)) {
        return false;
    }
    // Some programs, such as gzip, write their input's date into their output. This is 2000-01-01.
    static const struct timespec dates[2] = {{.tv_sec = 946684800}, {.tv_sec = 946684800}};
    return (descriptor_write(*descriptor, bytes, size) && lseek(*descriptor, 0, SEEK_SET) == 0 &&
            futimens(*descriptor, dates) == 0 && memory_file_seal(*descriptor, failure)) ||
           fail_to_hold(size, descriptor, failure);
}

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
    if (walk == NULL) {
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

struct system_file system_file_read(const char *path_format, ...) {
    va_list arguments;
    va_start(arguments, path_format);
    struct path path;
    vsnprintf(path.text, sizeof path.text, path_format, arguments);
    va_end(arguments);
    struct system_file file = {0};
    int descriptor = open(path.text, O_RDONLY | O_CLOEXEC);
    file.exists = read(descriptor, file.text, sizeof file.text - 1) > 0;
    close(descriptor);
    return file;
}

void system_file_write(const char *path, const char *text) {
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    descriptor_write(descriptor, text, strlen(text));
    close(descriptor);
}

uint64_t system_file_number(const char *text, int skipped) {
    for (; skipped > 0; skipped--) {
        const char *space = strchr(text, ' ');
        if (!space) {
            return 0;
        }
        text = space + 1;
    }
    return isdigit((unsigned char)*text) ? strtoull(text, NULL, 10) : 0;
}

int64_t system_file_size(const char *text, const char *label) {
    const char *line = strstr(text, label);
    return line != NULL ? strtoll(line + strlen(label), NULL, 10) * 1024 : -1;
}
