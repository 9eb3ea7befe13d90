#include "bench/os/files.h"
#include "bench/os/keeper.h"
#include "bench/os/machine.h"

#include <dirent.h>
#include <linux/kcmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

// Resting this many times as long as a scan took keeps it from disturbing a measurement.
enum { REST_PER_SCAN = 50 };

pid_t process_parent(pid_t id) {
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
    // The fifth field is the newest process. Ids rise, until they start again from the bottom.
    uint64_t newest = system_file_number(system_file_read("/proc/loadavg").text, 4);
    pid_t lowest = newest >= (uint64_t)tree->oldest ? tree->oldest : 0;
    seekdir(folder, lowest); // a process's position is its id plus a constant
    for (struct dirent *entry; (entry = readdir(folder));) {
        pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        if (id > 0 && id >= lowest) {
            tree->members =
                array_grow(tree->members, &tree->capacity, tree->count + 1, sizeof *tree->members);
            tree->members[tree->count++] = (struct tree_member){id, process_parent(id)};
        }
    }
    closedir(folder);
    size_t kept = keep_children(tree, 0, tree->root);
    for (size_t i = 0; i < kept; i++) {
        kept = keep_children(tree, kept, tree->members[i].id);
    }
    tree->count = kept;
}

void process_name(pid_t id, char name[16]) {
    struct system_file file = system_file_read("/proc/%d/comm", id);
    snprintf(name, 16, "%.*s", (int)strcspn(file.text, "\n"), file.text);
}

// Each process's share of its own pages, and the mapped files of the one that has most. Between a
// fork and an exec, a child may have its parent's very pages.
static uint64_t resident_together(const struct process_tree *tree) {
    int64_t own = 0, files = 0;
    for (const struct tree_member *it = tree->members; it < tree->members + tree->count; it++) {
        struct system_file sums = system_file_read("/proc/%d/smaps_rollup", it->id);
        bool has_parents_pages = syscall(SYS_kcmp, it->id, it->parent, KCMP_VM, 0, 0) == 0;
        int64_t share =
            system_file_size(sums.text, "Pss_Anon:") + system_file_size(sums.text, "Pss_Shmem:");
        own += has_parents_pages || share < 0 ? 0 : share;
        struct system_file status = system_file_read("/proc/%d/status", it->id);
        files = MAX(files, system_file_size(status.text, "RssFile:"));
    }
    return (uint64_t)(own + files);
}

static uint64_t resident(pid_t id) {
    return system_file_number(system_file_read("/proc/%d/statm", id).text, 1) *
           (uint64_t)sysconf(_SC_PAGESIZE);
}

uint64_t process_tree_resident(struct process_tree *tree, pid_t known, uint64_t at_least) {
    uint64_t start = clock_ns();
    if (start >= tree->next_scan_ns) {
        process_tree_scan(tree);
        tree->next_scan_ns = start + (clock_ns() - start) * REST_PER_SCAN;
    }
    uint64_t largest = resident(known), sum = largest;
    for (size_t i = 0; i < tree->count; i++) {
        uint64_t bytes = tree->members[i].id != known ? resident(tree->members[i].id) : 0;
        largest = MAX(largest, bytes);
        sum += bytes;
    }
    // Telling which pages are shared takes a walk over all of them.
    uint64_t together = sum > at_least && sum > largest ? resident_together(tree) : 0;
    return MAX(largest, together);
}
