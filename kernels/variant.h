// The variant tables, which feed the library's dispatch, bench and the tests. Not installed.
#pragma once

#include "kernels/context.h"
#include "kernels/isa.h"

#include <kernelrace.h>

#define KR_MAX_SIDE ((size_t)1 << 24)
#define KR_MAX_PILE 1000000000u

// Sides are from 1 to KR_MAX_SIDE.
typedef struct {
    const uint8_t *cells;
    size_t rows, cols, stride;
} kr_grid;

// Grids of one size, whose rows have no gaps. Grid i starts i * pitch bytes in, and the bytes
// between two grids may be read.
typedef struct {
    const uint8_t *cells;
    size_t rows, cols, pitch, count;
} kr_grids;

static inline kr_grid kr_grid_at(const kr_grids *grids, size_t index) {
    kr_grid grid = {grids->cells + index * grids->pitch, grids->rows, grids->cols, grids->cols};
    return grid; // the OpenCV peer includes this as C++, which has no compound literals
}

typedef struct {
    const uint32_t *a, *b, *c;
    size_t count;
} kr_triples;

typedef kr_status kr_grid_kernel(const kr_context *context, const kr_grid *grid, uint64_t *answer);
typedef kr_status kr_grids_kernel(const kr_context *context, const kr_grids *grids,
                                  uint64_t *answers);
typedef kr_status kr_triples_kernel(const kr_context *context, const kr_triples *triples,
                                    uint8_t *possible);

// The member that the problem uses is set, or neither where there is no such kernel.
typedef struct {
    kr_grid_kernel *grid;
    kr_triples_kernel *triples;
    kr_grids_kernel *grids; // beside `grid`, in a variant that takes many grids at once
} kr_kernel;

// How large one case is: a grid's sides, or the sum of a triple's piles.
typedef struct {
    uint64_t rows, cols, stones;
} kr_extent;

// Solves one grid that arrives in bands of rows, in memory proportional to its width.
typedef struct {
    kr_status (*open)(const kr_context *context, kr_isa isa, size_t cols, void **state);
    void (*feed)(void *state, const kr_grid *band); // any number of rows, from the top down
    uint64_t (*finish)(void *state);                // once, after at least one row
    void (*close)(void *state);
} kr_stream;

typedef struct {
    const char *name;
    const char *summary;
    // Variants with the same method share code, so they cannot vouch for each other's answers.
    const char *method;
    // The variant from which it differs in one thing, or NULL.
    const char *parent;
    size_t batch_cols; // with `grids`: it hands grids wider than this to its parent, one by one
    bool vector;       // has a kernel for each instruction set; the others are portable only
    bool threaded;     // uses the context's threads within one case
    kr_kernel kernels[KR_ISA_COUNT];
    const kr_stream *stream; // or NULL
    // The most working memory that one case can take, in bytes, to refuse it unallocated. The
    // growth of a list or a deque, which is small beside the table, is left out.
    double (*memory)(kr_extent extent, int threads);
    // Proportional to the time of one case, to estimate a large case from a small one.
    double (*work)(kr_extent extent);
} kr_variant;

// From the plainest, which is the reference, to the most elaborate.
typedef struct {
    const kr_variant *variants;
    size_t count;
    const char *fastest; // the single-threaded variant that the library runs
    const char *batched; // the one that it runs on many grids of one size, or NULL
} kr_variant_table;

extern const kr_variant_table kr_donut_variants;
extern const kr_variant_table kr_surface_variants;
extern const kr_variant_table kr_stones_variants;

// For the tables' `memory` and `work`.
double kr_no_memory(kr_extent extent, int threads);
double kr_cell_count(kr_extent extent);

// NULL if the table has no such name.
const kr_variant *kr_variant_find(const kr_variant_table *table, const char *name);

// NULL unless the variant has a kernel for `isa` and this CPU can run it.
const kr_kernel *kr_variant_kernel(const kr_variant *variant, kr_isa isa);

// The best instruction set on which the variant runs here.
kr_isa kr_variant_best_isa(const kr_variant *variant);

// Solves the grids in order with a kernel for one, and stops at the first failure.
kr_status kr_one_by_one(kr_grid_kernel *kernel, const kr_context *context, const kr_grids *grids,
                        uint64_t *answers);

// Reads every byte as fast as this CPU can and does next to nothing with it: the floor under any
// kernel's time. Returns the OR of the bytes.
uint8_t kr_read_floor(const void *bytes, size_t size);
