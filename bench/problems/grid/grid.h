// Cases that are grids of bytes.
//
// In a batch, each case's cells lie row by row without gaps, at a multiple of 64 unless it has
// fewer than 64 cells. Then, at offsets[0], comes a struct layout_grid for each case.
#pragma once

#include "bench/problems/kind.h"

struct layout_grid {
    uint64_t offset;
    uint32_t rows, cols;
};

// The cells are left to be filled.
struct owned_case grid_allocate(size_t rows, size_t cols);
// A copy of the top left.
struct owned_case grid_corner(const struct case_view *grid, size_t rows, size_t cols);
void grid_fill(const struct generator *generator, size_t index, const struct gen_band *band);

// The members of grid_kind that have files of their own.
bool grid_stream_solve(const struct stream_solver *solver, struct input *input,
                       struct failure *failure);
void grid_preview_recipe(const struct problem *problem, const struct recipe *complete,
                         struct preview *preview);
void grid_preview_batch(const struct batch *batch, struct preview *preview);
extern const struct hunt_source grid_hunt;
