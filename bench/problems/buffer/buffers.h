// Cases that are an input buffer and an output buffer, which only a user's own code understands.
//
// A batch has a struct layout_buffers for each case at offsets[0], and the inputs from offsets[1].
// The reference's outputs follow from offsets[2], spaced like any other outputs. Every buffer
// starts at a multiple of 64.
#pragma once

#include "bench/problems/buffer/user_problem.h"
#include "bench/problems/kind.h"

// Outputs start out made of these bytes. As floats and as integers they are far from any likely
// answer, so that no tolerance lets an unwritten output pass.
enum { OUTPUT_POISON = 0xF5 };

struct layout_buffers {
    uint64_t n, m; // m is 0, and the density NAN, unless it was asked for
    double density;
    uint64_t shape;       // its place among the problem's
    uint64_t seed, index; // the workload's seed, and the case's place in that workload
    uint64_t input_size, output_size, items;
    uint64_t input_offset;  // from the start of the batch
    uint64_t output_offset; // from the start of the outputs
};

// While a worker fills a batch, it keeps the index of its current case in the header's padding.
enum { LAYOUT_PROGRESS_OFFSET = sizeof(struct layout_header) };

static inline const struct layout_buffers *buffers_at(const struct batch *batch, size_t index) {
    return (const struct layout_buffers *)layout_section(batch, 0) + index;
}

// Where the next output starts. There is always a gap, in which a write past the end shows.
static inline size_t buffers_output_end(const struct layout_buffers *entry) {
    return layout_align(entry->output_offset + entry->output_size + 1);
}

// The case as the user's code sees it, with its output in `outputs`.
static inline kr_case buffers_case(const void *batch_bytes, const struct layout_buffers *entry,
                                   void *outputs) {
    return (kr_case){entry->n,
                     entry->m != 0 ? entry->m : entry->n,
                     (const uint8_t *)batch_bytes + entry->input_offset,
                     entry->input_size,
                     (uint8_t *)outputs + entry->output_offset,
                     entry->output_size};
}

// Asks the user's code for the sizes of the case with `view`'s recipe.
bool buffers_measure(const struct problem *problem, const struct case_view *view, kr_sizes *sizes,
                     struct failure *failure);

// For a recipe with an input: fills in the largest n that fits, or else the number of slices.
bool slices_complete(const struct problem *problem, struct recipe *recipe, struct failure *failure);
// Reads the inputs. Seed k starts at the file's k-th slice, so a hunt's cases come from all over
// it.
bool slices_read(struct batch_builder *builder, const struct case_view *cases,
                 const struct layout_buffers *directory, struct failure *failure);

extern const struct hunt_source buffers_hunt;
