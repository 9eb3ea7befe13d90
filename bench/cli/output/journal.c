#include "bench/cli/output/journal.h"

#include "bench/os/files.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void close_copy(struct journal_copy *copy) {
    if (copy->open) {
        close(copy->descriptor);
    }
    *copy = (struct journal_copy){0};
}

// An ordinary commit, which settles where a link leads and which mode the file has.
static bool publish_first(struct journal *journal, struct output_file *file,
                          struct failure *failure) {
    if (!output_write(file, journal->text.data, journal->text.length, failure) ||
        !output_commit(file, failure)) {
        return false;
    }
    struct stat status;
    journal->target = realpath(output_path(file), NULL);
    if (journal->target == NULL || stat(journal->target, &status) != 0) {
        return fail_with_errno(failure, "cannot find %s again", output_path(file));
    }
    journal->mode = status.st_mode & ACCESSPERMS;
    return true;
}

static bool create_hidden(struct journal *journal, struct failure *failure) {
    struct buffer *path = &journal->hidden_path;
    buffer_truncate(path, 0);
    buffer_append(path, journal->target, (size_t)(strrchr(journal->target, '/') - journal->target));
    buffer_puts(path, "/.bench-XXXXXX");
    if (!buffer_check(path, failure)) {
        return false;
    }
    int descriptor = mkostemp(path->data, O_CLOEXEC);
    if (descriptor < 0) {
        return fail_with_errno(failure, "cannot write beside %s", journal->target);
    }
    journal->hidden = (struct journal_copy){.open = true, .descriptor = descriptor};
    (void)fchmod(descriptor, journal->mode); // some file systems have no modes
    return true;
}

// Gives the shown copy a second name. That fails on a file system without hard links, or if someone
// has replaced the file; the next step then writes a new copy in full.
static bool keep_shown(const struct journal *journal, const char *path) {
    if (!journal->shown.open || link(journal->target, path) != 0) {
        return false;
    }
    struct stat linked;
    struct stat ours;
    if (stat(path, &linked) == 0 && fstat(journal->shown.descriptor, &ours) == 0 &&
        linked.st_ino == ours.st_ino && (size_t)ours.st_size == journal->shown.length) {
        return true;
    }
    unlink(path);
    return false;
}

static bool swap_copies(struct journal *journal, struct failure *failure) {
    // The hidden name alternates between NAME and NAME~.
    const struct buffer *path = &journal->hidden_path;
    bool marked = path->data[path->length - 1] == '~';
    struct buffer other = {0};
    buffer_append(&other, path->data, path->length - marked);
    buffer_puts(&other, marked ? "" : "~");
    bool kept = !other.failed && keep_shown(journal, other.data);
    if (rename(path->data, journal->target) != 0) {
        fail_with_errno(failure, "cannot replace %s", journal->target);
        if (kept) {
            unlink(other.data);
        }
        buffer_free(&other);
        return false;
    }
    struct journal_copy replaced = journal->shown;
    journal->shown = journal->hidden;
    journal->hidden = replaced;
    buffer_free(&journal->hidden_path);
    journal->hidden_path = other;
    if (!kept) {
        close_copy(&journal->hidden);
    }
    return true;
}

bool journal_publish(struct journal *journal, struct output_file *file, struct failure *failure) {
    if (!buffer_check(&journal->text, failure)) {
        return false;
    }
    if (journal->target == NULL) {
        return publish_first(journal, file, failure);
    }
    struct journal_copy *hidden = &journal->hidden;
    if (!hidden->open && !create_hidden(journal, failure)) {
        return false;
    }
    if (!descriptor_write(hidden->descriptor, journal->text.data + hidden->length,
                          journal->text.length - hidden->length)) {
        return fail_with_errno(failure, "cannot write %s", output_path(file));
    }
    hidden->length = journal->text.length;
    return swap_copies(journal, failure);
}

void journal_free(struct journal *journal) {
    if (journal->hidden.open) {
        unlink(journal->hidden_path.data);
    }
    close_copy(&journal->hidden);
    close_copy(&journal->shown);
    buffer_free(&journal->hidden_path);
    buffer_free(&journal->text);
    free(journal->target);
    *journal = (struct journal){0};
}
