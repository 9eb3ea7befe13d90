// A plugin: a function with the library's signature, timed like a built-in variant.
//
//     bench check --problem donut --plugin donut_plugin.c
//     bench --problem donut --plugin donut_plugin.c
#include <kernelrace.h>

#include <stdlib.h>

// Takes every cell of one region out of `land`. `stack` has room for all cells.
static void flood(uint8_t *land, size_t rows, size_t cols, size_t start, size_t *stack) {
    size_t depth = 0;
    land[start] = 0;
    stack[depth++] = start;
    while (depth > 0) {
        size_t cell = stack[--depth], row = cell / cols, col = cell % cols;
        size_t around[] = {(row + 1) % rows * cols + col, (row + rows - 1) % rows * cols + col,
                           row * cols + (col + 1) % cols, row * cols + (col + cols - 1) % cols};
        for (int i = 0; i < 4; i++) {
            if (land[around[i]]) {
                land[around[i]] = 0;
                stack[depth++] = around[i];
            }
        }
    }
}

kr_status kr_user_donut(const uint8_t *cells, size_t rows, size_t cols, size_t stride,
                        uint64_t *regions) {
    uint8_t *land = malloc(rows * cols); // the input is read-only
    size_t *stack = malloc(rows * cols * sizeof *stack);
    kr_status status = land && stack ? KR_OK : KR_NO_MEMORY;
    *regions = 0;
    if (status == KR_OK) {
        for (size_t cell = 0; cell < rows * cols; cell++) {
            land[cell] = cells[cell / cols * stride + cell % cols] == 0;
        }
        for (size_t cell = 0; cell < rows * cols; cell++) {
            if (land[cell]) {
                flood(land, rows, cols, cell, stack);
                ++*regions;
            }
        }
    }
    free(land);
    free(stack);
    return status;
}
