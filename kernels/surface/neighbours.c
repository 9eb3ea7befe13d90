// The reference: each stack shows its top, its underside, and whatever rises above each of its four
// neighbours.
#include "kernels/surface/surface.h"

kr_status kr_surface_neighbours(const kr_context *context, const kr_grid *grid, uint64_t *area) {
    static const int row_steps[4] = {-1, 1, 0, 0};
    static const int col_steps[4] = {0, 0, -1, 1};
    const int rows = (int)grid->rows;
    const int cols = (int)grid->cols;
    (void)context;

    uint64_t total = 0;
    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) {
            int height = grid->cells[(size_t)row * grid->stride + (size_t)col];
            if (height > 0) {
                total += 2;
            }
            for (int direction = 0; direction < 4; direction++) {
                int next_row = row + row_steps[direction];
                int next_col = col + col_steps[direction];
                int neighbour = 0;
                if (next_row >= 0 && next_row < rows && next_col >= 0 && next_col < cols) {
                    neighbour = grid->cells[(size_t)next_row * grid->stride + (size_t)next_col];
                }
                if (height > neighbour) {
                    total += (uint64_t)(height - neighbour);
                }
            }
        }
    }
    *area = total;
    return KR_OK;
}
