// The textbook count: flood each region of land that no earlier flood has reached.
#pragma once

#include "kernels/donut/donut.h"
#include "kernels/search.h"

// False if memory ran out.
KR_INLINE bool kr_donut_flood(kr_search *search, kr_search_style style, kr_grid grid,
                              kr_state start) {
    static const int row_steps[4] = {-1, 1, 0, 0};
    static const int col_steps[4] = {0, 0, -1, 1};
    const int rows = (int)grid.rows;
    const int cols = (int)grid.cols;

    if (!kr_search_push(search, style, start)) {
        return false;
    }
    kr_state cell;
    while (kr_search_pop(search, style, &cell)) {
        for (int direction = 0; direction < 4; direction++) {
            uint32_t row = (uint32_t)(((int)cell.major + row_steps[direction] + rows) % rows);
            uint32_t col = (uint32_t)(((int)cell.minor + col_steps[direction] + cols) % cols);
            if (grid.cells[row * grid.stride + col] == 0 &&
                kr_search_visit(search, style, row * grid.cols + col) &&
                !kr_search_push(search, style, (kr_state){row, col})) {
                return false;
            }
        }
    }
    return true;
}

KR_INLINE kr_status kr_donut_search(kr_search_style style, const kr_context *context, kr_grid grid,
                                    uint64_t *regions) {
    size_t cell_count = grid.rows * grid.cols;
    uint64_t floods = 0;
    kr_search search;
    bool fits = kr_search_open(&search, style, context, cell_count, cell_count);
    for (uint32_t row = 0; fits && row < grid.rows; row++) {
        for (uint32_t col = 0; fits && col < grid.cols; col++) {
            if (grid.cells[row * grid.stride + col] == 0 &&
                kr_search_visit(&search, style, row * grid.cols + col)) {
                fits = kr_donut_flood(&search, style, grid, (kr_state){row, col});
                floods++;
            }
        }
    }
    kr_search_close(&search);
    *regions = floods;
    return fits ? KR_OK : KR_NO_MEMORY;
}
