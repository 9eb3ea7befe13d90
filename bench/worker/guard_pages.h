// Runs a user's code on buffers that lie between pages which it may not touch.
//
// A buffer must start at a multiple of 64, so it cannot always end at a page. The code therefore
// runs twice, with its buffers against the pages before them and against those after. The up to 63
// bytes that are left over hold poison, in which a write shows and by which a read is spoiled.
#pragma once

#include "bench/problems/problem.h"
#include "bench/worker/guard.h"

#include <kernelrace_problem.h>

struct guarded_room {
    uint8_t *bytes;
    size_t size;
};

// Starts as {0}, and grows as the cases need.
struct guard_pages {
    struct guarded_room input, output;
};

// Both return false for lack of memory, and set `*fault` to a sentence if the code misbehaved in a
// way that did not end the process.

// Solves the case on copies of its buffers, and copies back the first output that is not as
// `expected`. Without that, it runs only once, against the pages after the buffers.
bool guarded_solve(struct guard_pages *pages, kr_status (*solve)(const kr_case *),
                   const kr_case *real, const void *expected, kr_status *status,
                   const char **fault);
// Generates `size` bytes into `input`, which must be the same both times.
bool guarded_generate(struct guard_pages *pages, const kr_problem *problem, const kr_recipe *recipe,
                      void *input, size_t size, const char **fault);
void guard_pages_free(struct guard_pages *pages);

// The first case of a pass without guard pages whose output has a spoiled gap after it, or else
// the number of cases.
size_t find_overrun(const struct batch *batch, const uint8_t *outputs);
