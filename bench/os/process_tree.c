#include "bench/os/files.h"
#include "bench/os/keeper.h"
#include "bench/os/machine.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A scan reads a file for every process on the machine. Resting this many times as long as it took
// keeps it from disturbing a measurement.
enum { REST_PER_SCAN = 50 };

static pid_t parent_of(pid_t id) {
    struct system_file stat = system_file_read("/proc/%d/stat", id);
    // "PID (NAME) STATE PARENT ...", where NAME may hold anything.
    const char *name_end = strrchr(stat.text, ')');
    return name_end ? (pid_t)system_file_number(name_end, 2) : 0;
}

// Moves the children of `parent` up behind the first `kept` members, and returns the new count.
static size_t keep_children(struct process_tree *tree, size_t kept, pid_t parent) {
    for (size_t i = kept; i < tree->count; i++) {
        if (tree->members[i].parent == parent) {
            struct tree_member child = tree->members[i];
            tree->members[i] = tree->members[kept];
            tree->members[kept++] = child;
        }
    }
    return kept;
}

void process_tree_scan(struct process_tree *tree) {
    tree->count = 0;
    DIR *folder = opendir("/proc");
    if (!folder) {
        return;
    }
    for (struct dirent *entry; (entry = readdir(folder));) {
        pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        if (id > 0) {
            tree->members =
                array_grow(tree->members, &tree->capacity, tree->count + 1, sizeof *tree->members);
            tree->members[tree->count++] = (struct tree_member){id, parent_of(id)};
        }
    }
    closedir(folder);
    size_t kept = keep_children(tree, 0, tree->root);
    for (size_t i = 0; i < kept; i++) {
        kept = keep_children(tree, kept, tree->members[i].id);
    }
    tree->count = kept;
}

static void scan_if_due(struct process_tree *tree) {
    uint64_t start = clock_ns();
    if (start < tree->next_scan_ns) {
        return;
    }
    // The fifth field is the newest process on the machine.
    uint64_t newest = system_file_number(system_file_read("/proc/loadavg").text, 4);
    if (newest == 0 || newest != tree->newest_seen) {
        process_tree_scan(tree);
        tree->newest_seen = newest;
        tree->next_scan_ns = start + (clock_ns() - start) * REST_PER_SCAN;
    }
}

static uint64_t resident_pages(pid_t id) {
    return system_file_number(system_file_read("/proc/%d/statm", id).text, 1);
}

uint64_t process_tree_resident(struct process_tree *tree, pid_t known) {
    scan_if_due(tree);
    uint64_t pages = resident_pages(known);
    for (size_t i = 0; i < tree->count; i++) {
        if (tree->members[i].id != known) {
            pages += resident_pages(tree->members[i].id);
        }
    }
    return pages * (uint64_t)sysconf(_SC_PAGESIZE);
}
