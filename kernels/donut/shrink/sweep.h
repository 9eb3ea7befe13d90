// The variant `shrink`: one sweep down the grid, in bands that stay in cache. Each band is packed
// into bits (pack.h), shrunk (pass.h) and peeled (peel.h), and then what is left has its coasts
// followed (coast.h). Rows whose coasts are smooth already skip the two stages in the middle.
#pragma once

#include "kernels/donut/shrink/coast.h"
#include "kernels/donut/shrink/layout.h"
#include "kernels/variant.h"

typedef struct kr_sweep kr_sweep;

// The steps alone leave little of a narrow grid, and a few rows give peeling no room.
static inline bool kr_is_worth_peeling(size_t rows, size_t cols) {
    return rows >= 4 && cols > 16;
}

// In place of an answer that a block of batch.h did not reach.
#define KR_UNFINISHED UINT64_MAX

// The parts that are compiled for each instruction set. While they compute, `shrink` and `trace`
// prefetch the next band's cells from `unfetched` on, at a pace that about covers it.
typedef struct {
    void (*pack)(const kr_layout *layout, const kr_grid *band, uint64_t *packed);
    uint64_t (*shrink)(kr_sweep *sweep, size_t rows);
    void (*trace)(const kr_layout *layout, const uint64_t *packed, size_t rows, kr_coast *coast,
                  uintptr_t *unfetched);
    size_t (*count_turns)(const kr_layout *layout, const uint64_t *packed, size_t words);
    uint64_t (*shrink_small)(const kr_layout *layout, uint64_t *rows, size_t count);
    uint64_t (*peel_small)(const kr_layout *layout, uint64_t *rows, size_t *count, uint64_t *to);
    bool (*peel_in_tiles)(const kr_grid *grid, const kr_layout *layout, uint64_t *rows,
                          uint64_t *regions);
    bool (*count_few_runs)(const kr_layout *layout, const uint64_t *rows, size_t count,
                           uint64_t *regions);
    bool (*shrink_block)(const kr_grids *block, size_t most_steps, void *memory, uint64_t *regions);
    size_t block_grids; // the most that a block has
} kr_sweep_code;

extern const kr_sweep_code kr_sweep_portable, kr_sweep_avx2, kr_sweep_avx512, kr_sweep_neon;

// A stripe's last rows are shrunk with the help of this many rows after its end.
enum { KR_OVERLAP = KR_STEPS + 1 };

struct kr_sweep {
    kr_coast coast; // first, so that a pointer to it is a pointer to the sweep
    uint64_t vanished;

    const kr_sweep_code *code;
    kr_layout layout;
    size_t band_rows, bytes;
    size_t packed_rows;
    bool started;  // the coast has its top row
    bool filled;   // the pipelines and `held` have the latest rows
    bool skipping; // the coast follows the rows as they are
    bool ending;   // the stripe's own rows have all come
    uintptr_t unfetched;
    uint64_t *packed;
    uint64_t *peeled; // after the last row that the coast has followed
    uint64_t *held;   // the latest shrunk row, which is peeled with the next band
    uint64_t *pipelines;
    void *coast_memory;
};

// `rows` is a hint, which keeps a small grid's memory small.
size_t kr_sweep_memory(size_t rows, size_t cols);
kr_sweep *kr_sweep_open(const kr_sweep_code *code, const kr_context *context, size_t rows,
                        size_t cols);
// Takes the stripe's next rows.
void kr_sweep_feed(kr_sweep *sweep, const kr_grid *band);
// Takes the KR_OVERLAP rows after the stripe, from row `first` of `grid` on and going round to its
// top as often as need be. Then `coast` and `vanished` are complete.
void kr_sweep_finish(kr_sweep *sweep, const kr_grid *grid, size_t first);
// Takes NULL.
void kr_sweep_close(const kr_context *context, kr_sweep *sweep);

// Sweeps `count` stripes, at most one a row, on a thread each. Any count gives the same answer.
kr_status kr_sweep_grid(const kr_sweep_code *code, const kr_context *context, const kr_grid *grid,
                        size_t count, uint64_t *regions);

// The ways round the sweep. Each takes only grids that those before it do not.

enum { KR_WIDEST_TUBE = 3 }; // either side
uint64_t kr_narrow_tube_regions(const kr_grid *grid);
uint64_t kr_low_tube_regions(const kr_grid *grid);

enum { KR_TINY_CELLS = 64 };
uint64_t kr_tiny_grid_regions(const kr_grid *grid);

// See tiles.h. Allocates kr_coast_memory for kr_tiled_cols at most.
enum { KR_TILE_PARTS = 8, KR_TILED_WORDS = 2048 };

static inline size_t kr_tile_height(size_t rows) {
    return (rows + KR_TILE_PARTS - 1) / KR_TILE_PARTS;
}

static inline size_t kr_tile_words(size_t cols) {
    return (cols + 63) / 64;
}

size_t kr_tiled_cols(size_t cols);
bool kr_is_tiled_grid(size_t rows, size_t cols);
kr_status kr_tiled_grid_regions(const kr_sweep_code *code, const kr_context *context,
                                const kr_grid *grid, uint64_t *regions);

// A low grid may have longer rows.
enum { KR_SMALL_ROWS = 256, KR_SMALL_WORDS = 2, KR_LOW_ROWS = 32 };
bool kr_is_small_grid(size_t rows, size_t cols);
size_t kr_small_grid_memory(size_t rows, size_t cols);
kr_status kr_small_grid_regions(const kr_sweep_code *code, const kr_context *context,
                                const kr_grid *grid, uint64_t *regions);

// Chooses among those and the sweep.
kr_status kr_donut_shrink(const kr_sweep_code *code, const kr_context *context, const kr_grid *grid,
                          int threads, uint64_t *regions);
kr_status kr_donut_shrink_batch(const kr_sweep_code *code, const kr_context *context,
                                const kr_grids *grids, uint64_t *regions);
