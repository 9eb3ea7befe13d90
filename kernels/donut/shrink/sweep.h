// The variant `shrink`: one sweep down the grid, in bands that stay in cache. Each band is packed
// into bits (pack.h) and shrunk (pass.h), and then what is left has its coasts followed (coast.h).
#pragma once

#include "kernels/donut/shrink/coast.h"
#include "kernels/donut/shrink/layout.h"
#include "kernels/variant.h"

// The parts that are compiled for each instruction set. While they compute, `shrink` and `trace`
// prefetch the next band's cells from `unfetched` on, at a pace that about covers it.
typedef struct {
    void (*pack)(const kr_layout *layout, const kr_grid *band, uint64_t *packed);
    uint64_t (*shrink)(const kr_layout *layout, const uint64_t *from, uint64_t *to, size_t rows,
                       uint64_t *pipeline, uintptr_t *unfetched);
    void (*trace)(const kr_layout *layout, const uint64_t *packed, size_t rows, kr_coast *coast,
                  uintptr_t *unfetched);
    uint64_t (*shrink_small)(uint64_t *rows, size_t count, uint64_t owned);
} kr_sweep_code;

extern const kr_sweep_code kr_sweep_portable, kr_sweep_avx2, kr_sweep_avx512, kr_sweep_neon;

enum { KR_MOST_PASSES = 2 };

// Any plan gives the same answer.
typedef struct {
    size_t passes;  // of KR_STEPS_PER_PASS steps
    size_t stripes; // one for each thread; at most the rows
} kr_sweep_plan;

typedef struct {
    kr_coast coast; // first, so that a pointer to it is a pointer to the sweep
    uint64_t vanished;
    // A stripe's last rows are shrunk with the help of this many rows after its end.
    size_t overlap;

    const kr_sweep_code *code;
    kr_layout layout;
    size_t passes, band_rows, bytes;
    size_t packed_rows, swept_rows;
    uintptr_t unfetched;
    uint64_t *bands[2]; // each has room for one row before it
    uint64_t *pipelines;
    void *coast_memory;
} kr_sweep;

kr_sweep_plan kr_sweep_plan_for(size_t rows, size_t cols, int threads);
// `rows` is a hint, which keeps a small grid's memory small.
size_t kr_sweep_memory(size_t rows, size_t cols, size_t passes);
kr_sweep *kr_sweep_open(const kr_sweep_code *code, const kr_context *context, size_t rows,
                        size_t cols, size_t passes);
// Takes the stripe's rows, and then `overlap` more.
void kr_sweep_feed(kr_sweep *sweep, const kr_grid *band);
// Feeds `count` rows from `first` on, going round to the top as often as need be.
void kr_sweep_feed_around(kr_sweep *sweep, const kr_grid *grid, size_t first, size_t count);
// Deals with the rows that wait for their band to fill.
void kr_sweep_flush(kr_sweep *sweep);
// Takes NULL.
void kr_sweep_close(const kr_context *context, kr_sweep *sweep);

kr_status kr_sweep_grid(const kr_sweep_code *code, const kr_context *context, const kr_grid *grid,
                        kr_sweep_plan plan, uint64_t *regions);

enum { KR_WIDEST_TUBE = 3 };
uint64_t kr_tube_regions(const kr_grid *grid);

// Allocates kr_coast_memory at most.
bool kr_is_small_grid(size_t rows, size_t cols);
kr_status kr_small_grid_regions(const kr_sweep_code *code, const kr_context *context,
                                const kr_grid *grid, uint64_t *regions);

// Chooses among those three, and the plan.
kr_status kr_donut_shrink(const kr_sweep_code *code, const kr_context *context, const kr_grid *grid,
                          int threads, uint64_t *regions);
