// Cuts a batch into the blocks of batch.h, and leaves to `shrink` what is not worth one.
#include "kernels/donut/donut.h"
#include "kernels/donut/shrink/sweep.h"
#include "kernels/prefetch.h"

// The runs in a row or a column are counted in a byte, and a block stays in the second-level cache.
enum { MOST_SLICED_SIDE = 510, MOST_SLICED_CELLS = 4096, WIDEST_VECTOR = 64 };

static size_t lesser(size_t first, size_t second) {
    return first < second ? first : second;
}

// A block takes the same time however full it is, and needs about three steps for each cell of the
// shorter side. This many grids take as long one by one.
static size_t least_block(size_t rows, size_t cols) {
    return 8 + rows * cols * lesser(rows, cols) / 256;
}

static bool is_worth_slicing(size_t rows, size_t cols, size_t count) {
    return rows <= MOST_SLICED_SIDE && cols <= MOST_SLICED_SIDE &&
           rows * cols <= MOST_SLICED_CELLS && count >= least_block(rows, cols);
}

// A long, winding region must not hold up its block. Counting a grid alone takes time for each row,
// and a fixed time that pays for many steps of a small one.
static size_t most_steps(size_t rows, size_t cols) {
    return 12 + 3 * lesser(rows, cols) + rows / 2 + 65536 / (rows * cols);
}

// The land, and then first the overlaid grids and later the isolated cells and a spare line.
static size_t block_memory(size_t cells, size_t pitch, size_t vector_bytes) {
    return (2 * cells + pitch + 17) * vector_bytes + KR_CACHE_LINE;
}

size_t kr_donut_batch_memory(size_t rows, size_t cols) {
    size_t alone = kr_donut_shrink_memory(rows, cols, 1);
    if (!is_worth_slicing(rows, cols, 8 * WIDEST_VECTOR)) {
        return alone;
    }
    // Grids may each be padded to whole cache lines.
    return alone + block_memory(rows * cols, rows * cols + KR_CACHE_LINE, WIDEST_VECTOR);
}

static kr_status solve_block(const kr_sweep_code *code, const kr_context *context,
                             const kr_grids *block, uint8_t *memory, uint64_t *regions) {
    const bool sliced = is_worth_slicing(block->rows, block->cols, block->count);
    if (sliced && code->shrink_block(block, most_steps(block->rows, block->cols),
                                     memory + -(uintptr_t)memory % KR_CACHE_LINE, regions)) {
        return KR_OK;
    }
    kr_status status = KR_OK;
    for (size_t i = 0; i < block->count && status == KR_OK; i++) {
        if (!sliced || regions[i] == KR_UNFINISHED) {
            kr_grid grid = kr_grid_at(block, i);
            status = kr_donut_shrink(code, context, &grid, 1, regions + i);
        }
    }
    return status;
}

kr_status kr_donut_shrink_batch(const kr_sweep_code *code, const kr_context *context,
                                const kr_grids *grids, uint64_t *regions) {
    const size_t bytes =
        is_worth_slicing(grids->rows, grids->cols, lesser(grids->count, code->block_grids))
            ? block_memory(grids->rows * grids->cols, grids->pitch, code->block_grids / 8)
            : 0;
    uint8_t *memory = bytes > 0 ? kr_allocate(context, 1, bytes) : NULL;
    kr_status status = bytes > 0 && memory == NULL ? KR_NO_MEMORY : KR_OK;
    kr_grids block = *grids;
    for (size_t done = 0; done < grids->count && status == KR_OK; done += block.count) {
        block.cells = grids->cells + done * grids->pitch;
        block.count = lesser(grids->count - done, code->block_grids);
        status = solve_block(code, context, &block, memory, regions + done);
    }
    kr_release(context, memory, 1, bytes);
    return status;
}
