// Cases to text, and text to answers, without holding a batch: memory follows a grid's width.
#pragma once

#include "bench/problems/problem.h"

// Where text goes. A write that fails ends the work.
struct sink {
    bool (*write)(void *state, const void *bytes, size_t size, struct failure *failure);
    void *state;
};

// Writes the cases of a complete recipe in the judge's form, using up to `threads` threads.
bool stream_generate(const struct problem *problem, const struct recipe *recipe, int threads,
                     struct sink sink, struct failure *failure);

struct stream_solver {
    const struct problem *problem;
    const kr_variant *variant;
    kr_isa isa;                    // on which the variant runs
    kr_grids_kernel *many_at_once; // for small grids, or NULL
    const kr_context *context;
    // For a variant without a stream, whose grid must be collected, and for a search's table.
    uint64_t memory_limit;
    struct sink answers; // a line for each case
};

// `path`, `options` and `notes` are as for batch_read. Answers up to a fault are still written.
bool stream_solve(const struct stream_solver *solver, const char *path,
                  const struct read_options *options, struct buffer *notes,
                  struct failure *failure);
