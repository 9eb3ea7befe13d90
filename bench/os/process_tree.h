// The descendants of a process, as /proc shows them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

struct tree_member {
    pid_t id, parent;
};

// Starts as {.root = ...}.
struct process_tree {
    pid_t root; // not itself a member
    struct tree_member *members;
    size_t count, capacity;
    uint64_t newest_seen, next_scan_ns; // what lets process_tree_resident skip a scan
};

// Finds the members anew. False if /proc cannot be read or memory runs out.
bool process_tree_scan(struct process_tree *tree);
// Resident bytes of `known`, a member, and of the others. It is cheap enough to call often, since
// new members are looked for only now and then.
uint64_t process_tree_resident(struct process_tree *tree, pid_t known);
void process_tree_free(struct process_tree *tree);
