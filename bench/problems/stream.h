// Cases to text, and text to answers, without holding a batch: memory follows a grid's width.
#pragma once

#include "bench/os/output_file.h"
#include "bench/problems/problem.h"

// Writes the cases of a complete recipe in the judge's form, using up to `threads` threads.
bool stream_generate(const struct problem *problem, const struct recipe *recipe, int threads,
                     struct output_file *file, struct failure *failure);

struct stream_solver {
    const struct problem *problem;
    const kr_variant *variant;
    kr_isa isa;                    // on which the variant runs
    kr_grids_kernel *many_at_once; // for small grids, or NULL
    const kr_context *context;
    // For a variant without a stream, whose grid must be collected, and for a search's table.
    uint64_t memory_limit;
};

// Prints a line for each case, up to any fault. The other parameters are as for batch_read.
bool stream_solve(const struct stream_solver *solver, const char *path,
                  const struct read_options *options, const struct observer *observer,
                  struct failure *failure);
