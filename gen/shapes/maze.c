// A perfect maze: one region with exactly one way between any two cells.
//
// Rooms stand at even rows and columns. A depth-first walk, which makes long winding corridors,
// digs each tile of rooms on its own, so a band needs only the tiles that it crosses. Each tile
// then opens one door to the tile on its right or below, which joins them in a tree. The last row
// and column stay forest, so the wrap adds no loop.
#include "gen/shapes/shapes.h"

enum { TILE_ROOMS = GEN_TILE_SIDE / 2, MAX_ROOMS = TILE_ROOMS * TILE_ROOMS };

struct tile {
    size_t row, col;             // among tiles
    size_t room_rows, room_cols; // fewer than TILE_ROOMS at the grid's far edges
    uint8_t cells[GEN_TILE_SIDE * GEN_TILE_SIDE];
};

// The rooms along a side of the grid, from the start of a tile onward.
static size_t rooms_from(size_t side, size_t tile) {
    size_t rooms = side > 1 ? side / 2 : 1;
    return rooms - MIN(rooms, tile * TILE_ROOMS);
}

static size_t undug_neighbours(const struct tile *tile, size_t room, size_t found[4]) {
    const size_t across = 2, down = 2 * GEN_TILE_SIDE;
    size_t row = room / down, col = room % down / across;
    const size_t neighbours[4] = {
        col > 0 ? room - across : room, col + 1 < tile->room_cols ? room + across : room,
        row > 0 ? room - down : room, row + 1 < tile->room_rows ? room + down : room};
    size_t count = 0;
    for (size_t i = 0; i < 4; i++) {
        found[count] = neighbours[i];
        count += tile->cells[neighbours[i]] == FOREST;
    }
    return count;
}

static void dig_corridors(const struct gen_case *grid, struct tile *tile) {
    union random_block choices = {0};
    size_t path[MAX_ROOMS] = {0}, depth = 1, dug = 0;
    tile->cells[0] = LAND;
    while (dug + 1 < tile->room_rows * tile->room_cols) {
        size_t room = path[depth - 1], neighbours[4];
        size_t count = undug_neighbours(tile, room, neighbours);
        if (count == 0) {
            depth--;
            continue;
        }
        if (dug % RANDOM_BLOCK_BYTES == 0) {
            choices = random_at(grid, RANDOM_CELLS, tile->row, tile->col * MAX_ROOMS + dug);
        }
        size_t next = neighbours[choices.bytes[dug++ % RANDOM_BLOCK_BYTES] * count / 256];
        tile->cells[next] = tile->cells[(room + next) / 2] = LAND;
        path[depth++] = next;
    }
}

static void open_door(const struct gen_case *grid, struct tile *tile) {
    const size_t last = GEN_TILE_SIDE - 1;
    union random_block choice = random_at(grid, RANDOM_LAYOUT, tile->row, tile->col);
    bool right = rooms_from(grid->cols, tile->col + 1) > 0;
    bool below = rooms_from(grid->rows, tile->row + 1) > 0;
    if (right && (!below || choice.words[0] % 2 == 0)) {
        tile->cells[choice.words[1] % tile->room_rows * 2 * GEN_TILE_SIDE + last] = LAND;
    } else if (below) {
        tile->cells[last * GEN_TILE_SIDE + choice.words[1] % tile->room_cols * 2] = LAND;
    }
}

static void dig_tile(const struct gen_case *grid, struct tile *tile) {
    memset(tile->cells, FOREST, sizeof tile->cells);
    tile->room_rows = MIN(TILE_ROOMS, rooms_from(grid->rows, tile->row));
    tile->room_cols = MIN(TILE_ROOMS, rooms_from(grid->cols, tile->col));
    if (tile->room_rows > 0 && tile->room_cols > 0) {
        dig_corridors(grid, tile);
        open_door(grid, tile);
    }
}

void gen_maze_band(const struct gen_case *grid, const struct gen_band *band) {
    size_t end = band->first_row + band->rows;
    struct tile tile;
    for (size_t top = band->first_row; top < end; top = (tile.row + 1) * GEN_TILE_SIDE) {
        tile.row = top / GEN_TILE_SIDE;
        size_t bottom = MIN(end, (tile.row + 1) * GEN_TILE_SIDE);
        for (size_t left = 0; left < band->cols; left += GEN_TILE_SIDE) {
            tile.col = left / GEN_TILE_SIDE;
            dig_tile(grid, &tile);
            for (size_t row = top; row < bottom; row++) {
                memcpy(band->cells + (row - band->first_row) * band->cols + left,
                       tile.cells + row % GEN_TILE_SIDE * GEN_TILE_SIDE,
                       MIN(GEN_TILE_SIDE, band->cols - left));
            }
        }
    }
}
