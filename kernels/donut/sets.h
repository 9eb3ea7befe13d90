// Union-find with path halving. A set's root is its highest member.
#pragma once

#include <stdbool.h>
#include <stdint.h>

static inline uint32_t kr_find_root(uint32_t *parents, uint32_t node) {
    while (parents[node] != node) {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    return node;
}

// False if they were one set already.
static inline bool kr_unite(uint32_t *parents, uint32_t first, uint32_t second) {
    first = kr_find_root(parents, first);
    second = kr_find_root(parents, second);
    parents[first < second ? first : second] = first < second ? second : first;
    return first != second;
}
