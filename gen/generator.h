// Seeded generators. A cell or a triple is a function of the seed, its case and its place alone,
// computed in integers, so any part can be made on any thread and the bytes are the same
// everywhere. Stored baselines rely on those bytes: change a shape only under a new name.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The share of land is counted in 2^32ths.
#define GEN_ALL_LAND ((uint64_t)1 << 32)

struct gen_case {
    uint64_t seed, index;
    size_t rows, cols; // of a grid
    uint64_t land;     // for a shape with a density
    uint32_t max_pile; // of a triple; at least 1
};

// The first `cols` cells of some rows of a grid, stored without gaps.
struct gen_band {
    uint8_t *cells;
    size_t first_row, rows, cols;
};

// Bands that start and end on a multiple of this many rows waste no work.
enum { GEN_TILE_SIDE = 32 };

// Exactly one of the functions is set.
struct gen_shape {
    const char *name, *summary;
    bool has_density;
    void (*row)(const struct gen_case *grid, size_t row, uint8_t *cells, size_t cols);
    void (*band)(const struct gen_case *grid, const struct gen_band *band);
    void (*triple)(const struct gen_case *triple, uint32_t piles[3]);
};

// The first shape is the default.
struct gen_shapes {
    const struct gen_shape *items;
    size_t count;
};

extern const struct gen_shapes gen_donut_shapes, gen_surface_shapes, gen_stones_shapes;

// NULL if there is none of that name.
const struct gen_shape *gen_shape_find(const struct gen_shapes *shapes, const char *name);

void gen_fill(const struct gen_shape *shape, const struct gen_case *grid,
              const struct gen_band *band);

// A batch of equal grids, cut into pieces for threads: many small grids, or a band of a large one.
struct gen_cut {
    uint64_t pieces;
    size_t cases, rows;
    size_t piece_cases, piece_rows; // the most that a piece has
};

struct gen_piece {
    size_t first_case, cases, first_row, rows;
};

struct gen_cut gen_cut_batch(size_t cases, size_t rows, size_t cols);
// Pieces come in the order of the batch's cells.
struct gen_piece gen_piece_at(const struct gen_cut *cut, uint64_t index);
