// Expected answers. They come from the reference, or where that is too slow from the plainest
// variant that is not. No variant vouches for itself, nor for one with its method if another can.
#pragma once

#include "bench/problems/problem.h"

struct oracle_answer {
    const kr_variant *authority; // NULL until it is known
    uint64_t value;
};

// Remembers the answers for one batch, which it borrows.
struct oracle {
    const struct batch *batch;
    uint64_t memory_bytes;
    struct oracle_answer *answers; // for each case: the usual one, and a second opinion
    void *written;
};

// Free it whatever is returned.
bool oracle_create(const struct batch *batch, struct oracle *oracle, struct failure *failure);
// `suspect` is the built-in variant that is being checked, or NULL.
bool oracle_ask(struct oracle *oracle, size_t index, const kr_variant *suspect,
                struct oracle_answer *answer, struct failure *failure);
void oracle_free(struct oracle *oracle);
