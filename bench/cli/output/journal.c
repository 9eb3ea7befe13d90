#include "bench/cli/output/journal.h"

#include "bench/os/clock.h"
#include "bench/os/files.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// An ordinary commit, which settles where a link leads and which mode the file has.
static bool publish_first(struct journal *journal, struct output_file *file,
                          struct failure *failure) {
    if (!output_write(file, journal->text.data, journal->text.length, failure) ||
        !output_commit(file, failure)) {
        return false;
    }
    char target[PATH_MAX];
    if (realpath(output_path(file), target) == NULL || stat(target, &journal->shown) != 0) {
        return fail_with_errno(failure, "cannot find %s again", output_path(file));
    }
    buffer_puts(&journal->target, target);
    buffer_printf(&journal->hidden_path, "%.*s/.bench-%d-%" PRIx64,
                  (int)(strrchr(target, '/') - target), target, getpid(), clock_ns());
    return buffer_check(&journal->target, failure) && buffer_check(&journal->hidden_path, failure);
}

// If someone has replaced or edited the file, an exchange has hidden theirs, and a new copy starts.
static bool update_hidden(struct journal *journal) {
    const char *path = journal->hidden_path.data;
    const struct stat *left = &journal->hidden;
    struct stat found;
    bool is_ours = lstat(path, &found) == 0 && found.st_ino == left->st_ino &&
                   found.st_size == left->st_size && found.st_mtim.tv_nsec == left->st_mtim.tv_nsec;
    size_t done = is_ours ? (size_t)found.st_size : 0;
    if (!is_ours) {
        unlink(path);
    }
    int descriptor =
        open(path, O_WRONLY | O_CLOEXEC | (is_ours ? O_APPEND : O_CREAT | O_EXCL), 0600);
    if (descriptor < 0) {
        return false;
    }
    (void)fchmod(descriptor,
                 journal->shown.st_mode & ACCESSPERMS); // not all file systems have modes
    bool written =
        descriptor_write(descriptor, journal->text.data + done, journal->text.length - done) &&
        fstat(descriptor, &journal->hidden) == 0;
    return close(descriptor) == 0 && written;
}

bool journal_publish(struct journal *journal, struct output_file *file, struct failure *failure) {
    if (!buffer_check(&journal->text, failure)) {
        return false;
    }
    if (journal->hidden_path.length == 0) {
        return publish_first(journal, file, failure);
    }
    const char *hidden = journal->hidden_path.data;
    const char *target = journal->target.data;
    // Where the file system cannot exchange, each step writes a new copy in full.
    if (!update_hidden(journal) ||
        (renameat2(AT_FDCWD, hidden, AT_FDCWD, target, RENAME_EXCHANGE) != 0 &&
         rename(hidden, target) != 0)) {
        return fail_with_errno(failure, "cannot write %s", output_path(file));
    }
    struct stat replaced = journal->shown;
    journal->shown = journal->hidden;
    journal->hidden = replaced;
    return true;
}

void journal_free(struct journal *journal) {
    if (journal->hidden_path.length > 0) {
        unlink(journal->hidden_path.data);
    }
    buffer_free(&journal->hidden_path);
    buffer_free(&journal->target);
    buffer_free(&journal->text);
    *journal = (struct journal){0};
}
