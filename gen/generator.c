#include "gen/generator.h"

#include <string.h>
#include <sys/param.h>

// A piece stays in a core's cache, unless a whole tile of rows is larger and still affordable.
enum { PIECE_CELLS = 1 << 18, MAX_TILED_PIECE_CELLS = 1 << 21, MAX_PIECE_CASES = 4096 };

const struct gen_shape *gen_shape_find(const struct gen_shapes *shapes, const char *name) {
    for (size_t i = 0; i < shapes->count; i++) {
        if (strcmp(shapes->items[i].name, name) == 0) {
            return &shapes->items[i];
        }
    }
    return NULL;
}

void gen_fill(const struct gen_shape *shape, const struct gen_case *grid,
              const struct gen_band *band) {
    if (shape->band != NULL) {
        shape->band(grid, band);
        return;
    }
    for (size_t row = 0; row < band->rows; row++) {
        shape->row(grid, band->first_row + row, band->cells + row * band->cols, band->cols);
    }
}

struct gen_cut gen_cut_batch(size_t cases, size_t rows, size_t cols) {
    struct gen_cut cut = {.cases = cases, .rows = rows, .piece_cases = 1, .piece_rows = rows};
    if (rows * cols <= PIECE_CELLS) {
        cut.piece_cases = MIN(cases, MIN(PIECE_CELLS / (rows * cols), MAX_PIECE_CASES));
    } else {
        size_t whole_tiles = howmany(PIECE_CELLS, cols * GEN_TILE_SIDE) * GEN_TILE_SIDE;
        cut.piece_rows = MIN(rows, MIN(whole_tiles, howmany(MAX_TILED_PIECE_CELLS, cols)));
    }
    cut.pieces = (uint64_t)howmany(cases, cut.piece_cases) * howmany(rows, cut.piece_rows);
    return cut;
}

struct gen_piece gen_piece_at(const struct gen_cut *cut, uint64_t index) {
    size_t bands = howmany(cut->rows, cut->piece_rows);
    struct gen_piece piece = {.first_case = index / bands * cut->piece_cases,
                              .first_row = index % bands * cut->piece_rows};
    piece.cases = MIN(cut->piece_cases, cut->cases - piece.first_case);
    piece.rows = MIN(cut->piece_rows, cut->rows - piece.first_row);
    return piece;
}
