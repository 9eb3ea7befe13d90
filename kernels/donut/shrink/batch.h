// The variant `shrink-batch`: step.h's steps on a block of small grids at once, in the slices of
// slices.h, for as long as any grid has a region that can vanish.
//
// What never vanishes wraps round the torus. Its coasts straighten into staircases that all run
// one way, and then the regions are parallel bands. Each winds p times across and q times down,
// with p and q coprime, so k bands show as kq runs in any row and kp in any column, and k is the
// greatest common divisor of those.
#pragma once

#include "kernels/donut/shrink/slices.h"
#include "kernels/donut/shrink/step.h"
#include "kernels/donut/shrink/sweep.h"

// A block's land. The steps treat rows and columns alike, so the lines that the inner loops follow
// are whichever are longer.
typedef struct {
    kr_slice *cells;
    size_t lines, line_pitch;
    size_t length, cell_pitch;
} kr_sliced_torus;

KR_INLINE kr_sliced_torus kr_sliced_torus_of(kr_slice *cells, size_t rows, size_t cols) {
    return rows <= cols ? (kr_sliced_torus){cells, rows, cols, cols, 1}
                        : (kr_sliced_torus){cells, cols, 1, rows, cols};
}

// What a walk along a line remembers: the cell that comes next, the one below it, and the one
// before it.
typedef struct {
    kr_slice cell, below, left;
} kr_line_walk;

// Shrinks one cell, and returns the grids in which it was isolated.
KR_INLINE kr_slice kr_step_cell(kr_line_walk *walk, kr_slice *place, kr_slice above, kr_slice right,
                                kr_slice below_right) {
    kr_slice shrunk =
        kr_shrunk((kr_row_view){walk->cell, right}, (kr_row_view){walk->below, below_right});
    kr_slice isolated = kr_only_first(walk->cell, above, walk->left) & ~shrunk;
    *place = shrunk;
    *walk = (kr_line_walk){right, below_right, shrunk};
    return isolated;
}

// Notes the isolated cells in a slice of `found` for each pair of neighbours, and returns the end
// of those. `merge` keeps what the step before noted there: a pair has at most one isolated cell in
// two steps, because the step that fills a cell leaves it a neighbour.
KR_INLINE kr_slice *kr_step_line(kr_sliced_torus torus, kr_slice *line, const kr_slice *above,
                                 const kr_slice *below, kr_slice *found, bool merge) {
    const size_t next = torus.cell_pitch;
    const size_t last = (torus.length - 1) * next;
    const kr_slice first = line[0];
    kr_line_walk walk = {first, below[0], line[last]};
    size_t at = 0;
    for (; at + next < last; at += 2 * next, found++) {
        kr_slice pair =
            kr_step_cell(&walk, line + at, above[at], line[at + next], below[at + next]);
        pair |= kr_step_cell(&walk, line + at + next, above[at + next], line[at + 2 * next],
                             below[at + 2 * next]);
        *found = merge ? *found | pair : pair;
    }
    kr_slice pair = merge ? *found : (kr_slice){0};
    if (at < last) {
        pair |= kr_step_cell(&walk, line + at, above[at], line[last], below[last]);
    }
    *found = pair | kr_step_cell(&walk, line + last, above[last], first, below[0]);
    return found + 1;
}

// In place. The last line needs the first as it was, which waits in `spare`. Returns how many
// slices of `found` it wrote.
KR_INLINE size_t kr_step_torus(kr_sliced_torus torus, kr_slice *spare, kr_slice *found,
                               bool merge) {
    for (size_t i = 0; i < torus.length; i++) {
        spare[i * torus.cell_pitch] = torus.cells[i * torus.cell_pitch];
    }
    const kr_slice *above = torus.cells + (torus.lines - 1) * torus.line_pitch;
    kr_slice *end = found;
    for (size_t i = 0; i < torus.lines; i++) {
        kr_slice *line = torus.cells + i * torus.line_pitch;
        const kr_slice *below = i + 1 < torus.lines ? line + torus.line_pitch : spare;
        end = kr_step_line(torus, line, above, below, end, merge);
        above = line;
    }
    return (size_t)(end - found);
}

// A step changes only the corners that point down and right, and its mirror image only those that
// point down and left. A coast that lacks either kind is a staircase. Returns the grids that have
// both kinds, or with `any` stops at the first line that shows one.
KR_INLINE kr_slice kr_unfinished(kr_sliced_torus torus, bool any) {
    const size_t end = torus.length * torus.cell_pitch;
    const kr_slice *line = torus.cells + (torus.lines - 1) * torus.line_pitch;
    kr_slice changes = {0};
    kr_slice mirror_changes = {0};
    for (size_t i = 0; i < torus.lines; i++) {
        const kr_slice *below = torus.cells + i * torus.line_pitch;
        kr_slice left = line[end - torus.cell_pitch];
        kr_slice below_left = below[end - torus.cell_pitch];
        for (size_t at = 0; at < end; at += torus.cell_pitch) {
            kr_slice right = line[at];
            kr_slice below_right = below[at];
            changes |= left ^ kr_shrunk((kr_row_view){left, right},
                                        (kr_row_view){below_left, below_right});
            mirror_changes |= right ^ kr_shrunk((kr_row_view){right, left},
                                                (kr_row_view){below_right, below_left});
            left = right;
            below_left = below_right;
        }
        if (any && kr_or_lanes(changes & mirror_changes) != 0) {
            break;
        }
        line = below;
    }
    return changes & mirror_changes;
}

// The binary digits of a count that is at most `most`.
KR_INLINE size_t kr_digits_for(size_t most) {
    return 64 - (size_t)__builtin_clzll(most | 1);
}

// How many runs of land start in a ring of cells, as a byte for each grid.
KR_INLINE void kr_count_runs(const kr_slice *ring, size_t length, size_t pitch, kr_slice *scratch,
                             kr_u64s runs[8]) {
    kr_slice before = ring[(length - 1) * pitch];
    for (size_t i = 0; i < length; i++) {
        scratch[i] = ring[i * pitch] & ~before;
        before = ring[i * pitch];
    }
    kr_clear_slices(runs, 8);
    kr_add_slices(runs, kr_digits_for(length / 2), scratch, length);
    kr_unslice(runs);
}

// Euclid's algorithm by subtraction, in every byte, into `first`.
KR_INLINE void kr_common_divisors(kr_u64s first[8], kr_u64s second[8]) {
    for (kr_u64s unfinished = {1}; kr_or_lanes(unfinished) != 0;) {
        unfinished = (kr_u64s){0};
        for (size_t i = 0; i < 8; i++) {
            kr_u64s swap = (first[i] ^ second[i]) & (kr_u64s)((kr_u8s)first[i] < (kr_u8s)second[i]);
            second[i] ^= swap;
            first[i] = (kr_u64s)((kr_u8s)(first[i] ^ swap) - (kr_u8s)second[i]);
            unfinished |= second[i];
        }
    }
}

// Counts the bands, as a byte for each grid. Land without any coast is one more.
KR_INLINE void kr_count_bands(kr_sliced_torus torus, kr_slice *scratch, kr_u64s bands[8]) {
    kr_u64s across[8];
    kr_count_runs(torus.cells, torus.length, torus.cell_pitch, scratch, bands);
    kr_count_runs(torus.cells, torus.lines, torus.line_pitch, scratch, across);
    kr_common_divisors(bands, across);
    for (size_t i = 0; i < 8; i++) {
        bands[i] |= (kr_u64s)((kr_u8s)bands[i] == 0) & (torus.cells[0] >> i) & KR_EACH_BYTE;
    }
}

// Shrinks until only bands are left, and adds to `vanished` the regions that go meanwhile. False if
// that takes more than `most_steps`.
KR_INLINE bool kr_shrink_to_bands(kr_sliced_torus torus, size_t most_steps, kr_slice *found,
                                  kr_slice *vanished) {
    kr_slice *spare = found + torus.lines * ((torus.length + 1) / 2) + 1;
    for (size_t steps = 0; kr_or_lanes(kr_unfinished(torus, true)) != 0; steps += 2) {
        if (steps >= most_steps) {
            return false;
        }
        kr_step_torus(torus, spare, found, false);
        size_t count = kr_step_torus(torus, spare, found, true);
        kr_add_slices(vanished, kr_digits_for(torus.lines * torus.length / 2), found, count);
    }
    return true;
}

// tube.c's rule, for at most KR_WIDEST_TUBE lines.
KR_INLINE void kr_count_in_tubes(kr_sliced_torus torus, kr_slice *starts, kr_slice *regions) {
    const kr_slice *first = torus.cells;
    const kr_slice *middle = first + torus.lines / 2 * torus.line_pitch;
    const kr_slice *last = first + (torus.lines - 1) * torus.line_pitch;
    kr_slice started = {0};
    size_t before = (torus.length - 1) * torus.cell_pitch;
    for (size_t i = 0; i < torus.length; i++) {
        size_t at = i * torus.cell_pitch;
        kr_slice goes_on =
            (first[at] & first[before]) | (middle[at] & middle[before]) | (last[at] & last[before]);
        starts[i] = (first[at] | middle[at] | last[at]) & ~goes_on;
        started |= starts[i];
        before = at;
    }
    regions[0] = (*first | *middle | *last) & ~started;
    kr_add_slices(regions, kr_digits_for(torus.length), starts, torus.length);
}

// `memory` is aligned, and has room for 2 * cells + pitch + 17 vectors. False if some grids needed
// more than `most_steps`, and have KR_UNFINISHED for an answer.
static inline bool kr_shrink_block(const kr_grids *block, size_t most_steps, void *memory,
                                   uint64_t *regions) {
    const size_t cells = block->rows * block->cols;
    const size_t count = block->count;
    const kr_sliced_torus torus = kr_sliced_torus_of(memory, block->rows, block->cols);
    kr_slice *scratch = torus.cells + cells + 15;
    kr_slice_land(*block, torus.cells, scratch);

    bool finished = true;
    kr_slice digits[16];
    kr_clear_slices(digits, 16);
    if (torus.lines <= KR_WIDEST_TUBE) {
        kr_count_in_tubes(torus, scratch, digits);
        kr_unslice(digits);
        kr_store_counts(digits, count, regions);
    } else {
        finished = kr_shrink_to_bands(torus, most_steps, scratch, digits);
        kr_unslice(digits);
        kr_store_counts(digits, count, regions);
        kr_count_bands(torus, scratch, digits);
        kr_add_counts(digits, 1, count, regions);
    }
    if (cells / 2 > UINT8_MAX) {
        kr_unslice(digits + 8);
        kr_add_counts(digits + 8, UINT8_MAX + 1, count, regions);
    }
    if (!finished) {
        const kr_u8s unfinished = (kr_u8s)kr_unfinished(torus, false);
        for (size_t i = 0; i < count; i++) {
            if ((unfinished[i % KR_VECTOR_BYTES] >> i / KR_VECTOR_BYTES) & 1) {
                regions[i] = KR_UNFINISHED;
            }
        }
    }
    return finished;
}
