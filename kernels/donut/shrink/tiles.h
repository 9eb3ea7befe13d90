// Peels a grid that fits the first-level cache again and again, from all four corners in turn.
// What stops peel.h's walk from one corner does not stop it from the next, so on random land each
// walk halves the turns of the coasts, and soon few are left to follow, or none.
//
// The grid is cut into tiles one word wide, in KR_TILE_PARTS parts from top to bottom, which are
// peeled side by side. Repeating a row or a column changes no count, and makes all tiles one size.
// A tile's outer columns stay as they are, so words need not overlap, and the cuts between them
// move after every round.
#pragma once

#include "kernels/donut/shrink/peel.h"
#include "kernels/donut/shrink/sweep.h"

// Word j of part p's row y is cells[y * pitch + j * KR_TILE_PARTS + p], whose bits from `span` on
// may be anything. There is room for a row before the first, and for one after the last.
typedef struct {
    uint64_t *cells;
    size_t height, pitch, span;
} kr_tiles;

// Packs a row of more than 64 cells. The signed shift repeats its last cell.
KR_INLINE void kr_pack_across(const uint8_t *cells, size_t cols, size_t span, size_t words,
                              uint64_t *to) {
    const size_t last = words - 1;
    for (size_t word = 0; word < last; word++) {
        to[word * KR_TILE_PARTS] = kr_zero_bits(cells + word * span);
    }
    to[last * KR_TILE_PARTS] =
        (uint64_t)((int64_t)kr_zero_bits(cells + cols - 64) >> (last * span + 64 - cols));
}

KR_INLINE void kr_pack_tiles(kr_grid grid, kr_tiles tiles, size_t words) {
    const size_t last = (grid.rows - 1) * grid.stride;
    // Narrow rows without gaps are read with the cells that follow them.
    const size_t gapless = grid.stride == grid.cols ? grid.rows * grid.cols : 0;
    for (size_t part = 0, at = 0; part < KR_TILE_PARTS; part++) {
        uint64_t *to = tiles.cells + part;
        for (size_t row = 0; row < tiles.height; row++, at += grid.stride, to += tiles.pitch) {
            const uint8_t *cells = grid.cells + (at < last ? at : last);
            if (words > 1) {
                kr_pack_across(cells, grid.cols, tiles.span, words, to);
            } else if (grid.cols == 64 || at + 64 <= gapless) {
                *to = kr_zero_bits(cells);
            } else if (gapless > 0) {
                const uint8_t *tail = grid.cells + gapless - 64;
                *to = kr_zero_bits(tail) >> (cells - tail);
            } else {
                *to = kr_first_zero_bits(cells, grid.cols);
            }
        }
    }
}

// The commonest widths get loops of their own, in which a row takes no branch.
KR_INLINE void kr_cut_into_tiles(kr_grid grid, kr_tiles tiles) {
    const size_t words = tiles.pitch / KR_TILE_PARTS;
    if (words == 1) {
        kr_pack_tiles(grid, tiles, 1);
    } else if (words == 2) {
        kr_pack_tiles(grid, tiles, 2);
    } else {
        kr_pack_tiles(grid, tiles, words);
    }
}

// Gives each part the row that the next part has in `from`, or with -1 the part before.
KR_INLINE void kr_borrow_row(uint64_t *to, const uint64_t *from, size_t pitch, ptrdiff_t next) {
    const size_t wrapping = next > 0 ? KR_TILE_PARTS - 1 : 0;
    const kr_u64s lane =
        kr_first_lanes(wrapping % KR_LANES + 1) ^ kr_first_lanes(wrapping % KR_LANES);
    for (size_t word = 0; word < pitch; word += KR_TILE_PARTS) {
        for (size_t first = 0; first < KR_TILE_PARTS; first += KR_LANES) {
            kr_u64s cells = kr_load(from + word + first + next);
            if (first / KR_LANES == wrapping / KR_LANES) {
                cells = (cells & ~lane) | (lane & from[word + KR_TILE_PARTS - 1 - wrapping]);
            }
            kr_store(to + word + first, cells);
        }
    }
}

// What a round may leave out.
typedef struct {
    bool fills;  // filling forest takes half the time, and does little where land is scattered
    bool sparse; // so many rows have no land that a branch round them is seldom missed
} kr_round;

// Peels one or two rows of all tiles. Returns how many regions vanished in each lane.
KR_INLINE kr_u64s kr_peel_across(kr_tiles tiles, uint64_t *row, ptrdiff_t step, ptrdiff_t rows,
                                 kr_round round, uintptr_t *ahead) {
    const kr_u64s inner = (kr_u64s){0} + ((UINT64_C(1) << (tiles.span - 1)) - 2);
    kr_u64s count = {0};
    for (uint64_t *at = row; at < row + tiles.pitch; at += KR_LANES) {
        kr_prefetch_next(ahead, KR_FETCH_PACE);
        if (round.sparse && kr_nonzero_lanes(kr_load(at) | kr_load(at + (rows - 1) * step)) == 0) {
            continue;
        }
        kr_u64s behind = kr_load(at - step), cells = kr_load(at), vanished = {0};
#pragma GCC unroll 2
        for (ptrdiff_t i = 0; i < rows; i++) {
            const kr_u64s next = kr_load(at + (i + 1) * step);
            behind = round.fills ? kr_peeled(behind, cells, next, inner, &vanished)
                                 : cells ^ kr_land_that_goes(behind, cells, next, inner, &vanished);
            kr_store(at + i * step, behind);
            cells = next;
        }
        count += kr_popcounts(vanished);
    }
    return count;
}

// Walks down, or with -1 up. A part's last row sees the next part's first as that has been peeled.
KR_INLINE kr_u64s kr_peel_tiles(kr_tiles tiles, ptrdiff_t way, kr_round round, uintptr_t *ahead) {
    const ptrdiff_t step = way * (ptrdiff_t)tiles.pitch;
    uint64_t *first = tiles.cells + (way > 0 ? 0 : (tiles.height - 1) * tiles.pitch);
    uint64_t *end = first + (ptrdiff_t)tiles.height * step;
    kr_borrow_row(first - step, end - step, tiles.pitch, -way);
    const bool odd = tiles.height % 2 != 0;
    kr_u64s vanished = odd ? kr_peel_across(tiles, first, step, 1, round, ahead) : (kr_u64s){0};
    for (uint64_t *row = odd ? first + step : first; row != end; row += 2 * step) {
        if (row + 2 * step == end) {
            kr_borrow_row(end, first, tiles.pitch, way);
        }
        vanished += kr_peel_across(tiles, row, step, 2, round, ahead);
    }
    return vanished;
}

// The cells from column `offset` of a tile on, and then those of the tile on its right.
KR_INLINE kr_u64s kr_cells_from(const uint64_t *left, const uint64_t *right, size_t span,
                                size_t offset) {
    const kr_u64s own = kr_load(left) & UINT64_MAX >> (64 - span), more = kr_load(right);
    return own >> offset | (more + more) << (span - 1 - offset);
}

// Moves the cuts `offset` columns to the right, and then exchanges left and right.
KR_INLINE void kr_mirror_tiles(kr_tiles tiles, size_t offset, bool sparse, uint64_t *to) {
    const size_t pitch = tiles.pitch, end = tiles.height * pitch;
    for (size_t left = 0; left < pitch; left += KR_TILE_PARTS) {
        const size_t right = left + KR_TILE_PARTS < pitch ? left + KR_TILE_PARTS : 0;
        for (size_t row = 0; row < end; row += pitch) {
            for (size_t first = 0; first < KR_TILE_PARTS; first += KR_LANES) {
                const uint64_t *at = tiles.cells + row + first;
                kr_u64s cells = kr_cells_from(at + left, at + right, tiles.span, offset);
                if (!sparse || kr_nonzero_lanes(cells) != 0) {
                    cells = kr_reversed(cells) >> (64 - tiles.span);
                }
                kr_store(to + (pitch - KR_TILE_PARTS - left) + row + first, cells);
            }
        }
    }
}

// Estimates the coasts' summits from a few rows: runs that have only the other side above them.
// The rows are an odd number apart, so as not to keep step with a pattern.
KR_INLINE size_t kr_estimate_summits(kr_tiles tiles) {
    const size_t apart = tiles.height / 8 * 2 + 1;
    const uint64_t inner = (UINT64_MAX >> (64 - tiles.span)) - 1;
    kr_u64s summits = {0};
    for (size_t row = 1 + apart / 2; row < tiles.height; row += apart) {
        const uint64_t *first = tiles.cells + row * tiles.pitch;
        for (const uint64_t *at = first; at < first + tiles.pitch; at += KR_LANES) {
            const kr_u64s cells = kr_load(at), differs = cells ^ kr_load(at - tiles.pitch);
            const kr_u64s ends = (cells ^ (cells + cells)) & inner, starts = differs & ends;
            summits += kr_popcounts(((differs ^ starts) + starts + starts) & ends);
        }
    }
    return apart * kr_sum_lanes(summits);
}

// Whether under a fifth of the cells are land, going by the first vector.
KR_INLINE bool kr_has_little_land(kr_tiles tiles) {
    return 5 * kr_sum_lanes(kr_popcounts(kr_load(tiles.cells) << (64 - tiles.span))) <
           KR_LANES * tiles.span;
}

KR_INLINE bool kr_tiles_repeat_a_row(kr_tiles tiles) {
    for (size_t word = 0; word < tiles.pitch; word += KR_TILE_PARTS) {
        const uint64_t *first = tiles.cells + word;
        for (size_t row = 0; row < tiles.height; row++) {
            kr_u64s changes = {0};
            for (size_t part = 0; part < KR_TILE_PARTS; part += KR_LANES) {
                changes |= kr_load(first + row * tiles.pitch + part) ^ *first;
            }
            if (kr_nonzero_lanes(changes << (64 - tiles.span)) != 0) {
                return false;
            }
        }
    }
    return true;
}

// Where all rows are alike, each run is a region, and so is a whole row of land.
KR_INLINE uint64_t kr_regions_of_first_row(kr_tiles tiles) {
    uint64_t left = tiles.cells[tiles.pitch - KR_TILE_PARTS], runs = 0;
    for (size_t word = 0; word < tiles.pitch; word += KR_TILE_PARTS) {
        const uint64_t cells = tiles.cells[word];
        const uint64_t beside = cells << 1 | (left >> (tiles.span - 1) & 1);
        runs += kr_popcount((cells & ~beside) << (64 - tiles.span));
        left = cells;
    }
    return runs == 0 ? left & 1 : runs;
}

// Puts the rows into `layout`, and the first again after the last.
KR_INLINE void kr_join_tiles(kr_tiles tiles, kr_layout layout, uint64_t *rows) {
    const size_t part = tiles.height * layout.words;
    for (size_t word = 0, left = 0, offset = 0; word < layout.words; word++) {
        const size_t right = left + KR_TILE_PARTS < tiles.pitch ? left + KR_TILE_PARTS : 0;
        for (size_t row = 0; row < tiles.height; row++) {
            for (size_t first = 0; first < KR_TILE_PARTS; first += KR_LANES) {
                const uint64_t *at = tiles.cells + row * tiles.pitch + first;
                const kr_u64s cells = kr_cells_from(at + left, at + right, tiles.span, offset);
                for (size_t lane = 0; lane < KR_LANES; lane++) {
                    rows[(first + lane) * part + row * layout.words + word] = cells[lane];
                }
            }
        }
        rows[KR_TILE_PARTS * part + word] = rows[word];
        offset += layout.span;
        left = offset >= tiles.span ? right : left;
        offset -= offset >= tiles.span ? tiles.span : 0;
    }
}

// Whether another round is likely to save more time in following the coasts than it takes, if it
// leaves the same share of the summits as the last did. Time is counted in rounds on one vector.
KR_INLINE bool kr_round_pays(size_t summits, size_t before, size_t vectors) {
    enum {
        SUMMIT = 4,     // with its valley
        SETTING_UP = 32 // which a grid saves if nothing is left
    };
    if (summits >= before) {
        return false;
    }
    const size_t fewer = summits - summits * summits / before;
    return summits == 0 || SUMMIT * fewer + (2 * summits < before ? SETTING_UP : 0) >= vectors;
}

// Counts the regions that vanish. False if there are others, which are then left in `rows`.
static inline bool kr_peel_in_tiles(const kr_grid *grid, const kr_layout *layout, uint64_t *rows,
                                    uint64_t *regions) {
    _Alignas(64) uint64_t buffers[2][KR_TILED_WORDS];
    const size_t words = kr_tile_words(grid->cols), pitch = words * KR_TILE_PARTS;
    kr_tiles tiles = {buffers[0] + pitch, kr_tile_height(grid->rows), pitch, layout->cols / words};
    kr_cut_into_tiles(*grid, tiles);

    const size_t vectors = tiles.height * pitch / KR_LANES, offset = tiles.span * 3 / 8;
    uintptr_t ahead = (uintptr_t)grid->cells + grid->rows * grid->stride; // a batch's next grid
    kr_u64s vanished = {0};
    for (size_t round = 0, before = 0; !kr_tiles_repeat_a_row(tiles); round++) {
        const size_t summits = kr_estimate_summits(tiles);
        if (round > 0 && !kr_round_pays(summits, before, vectors)) {
            *regions = kr_sum_lanes(vanished);
            kr_join_tiles(tiles, *layout, rows);
            return false;
        }
        before = summits;
        const kr_round plan = {.fills = round > 0 || !kr_has_little_land(tiles),
                               .sparse = round > 0 && 16 * summits < vectors};
        vanished += kr_peel_tiles(tiles, 1, plan, &ahead);
        if (kr_tiles_repeat_a_row(tiles)) {
            break;
        }
        // In a mirror, the same offset would undo the last.
        uint64_t *other = buffers[1 - round % 2] + pitch;
        kr_mirror_tiles(tiles, round % 2 == 0 ? offset : tiles.span - offset, plan.sparse, other);
        tiles.cells = other;
        vanished += kr_peel_tiles(tiles, -1, plan, &ahead);
    }
    *regions = kr_sum_lanes(vanished) + kr_regions_of_first_row(tiles);
    return true;
}
