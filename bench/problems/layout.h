// The bytes of a batch. They are part of the worker protocol, since a worker may be another build:
// nothing here may change under this version. Integers are in the machine's byte order, and
// offsets count from the start of the file.
//
//   header     struct layout_header, padded with zeros to 64 bytes
//   grids      each case's cells, row by row without gaps, at a multiple of 64 unless it has fewer
//              than 64 cells; then, at offsets[0], a struct layout_grid for each case
//   triples    three arrays of 32-bit piles, A, B and C, at the three offsets
//
// Every offset in the header is a multiple of 64.
#pragma once

#include "bench/problems/problem.h"

#define LAYOUT_MAGIC "KRBATCH"
#define MAX_BATCH_CASES ((uint64_t)1 << 30)
enum { LAYOUT_VERSION = 1, LAYOUT_ALIGNMENT = 64 };
enum layout_kind { LAYOUT_GRIDS = 1, LAYOUT_TRIPLES = 2 };

struct layout_header {
    char magic[8];
    uint32_t version, kind;
    uint64_t cases;
    uint64_t offsets[3];
};

struct layout_grid {
    uint64_t offset;
    uint32_t rows, cols;
};

static inline const void *layout_section(const struct batch *batch, size_t section) {
    const struct layout_header *header = batch->bytes;
    return (const uint8_t *)batch->bytes + header->offsets[section];
}

static inline kr_grid layout_grid_at(const struct batch *batch, size_t index) {
    const struct layout_grid *grid = (const struct layout_grid *)layout_section(batch, 0) + index;
    return (kr_grid){(const uint8_t *)batch->bytes + grid->offset, grid->rows, grid->cols,
                     grid->cols};
}

static inline kr_triples layout_triples(const struct batch *batch, struct span span) {
    const uint32_t *a = layout_section(batch, 0), *b = layout_section(batch, 1);
    const uint32_t *c = layout_section(batch, 2);
    return (kr_triples){a + span.first, b + span.first, c + span.first, span.count};
}

static inline size_t layout_align(size_t offset) {
    return (offset + LAYOUT_ALIGNMENT - 1) / LAYOUT_ALIGNMENT * LAYOUT_ALIGNMENT;
}

// Where a grid of so many cells starts, when what is before it ends at `end`.
static inline size_t layout_grid_offset(size_t end, size_t cells) {
    return cells < LAYOUT_ALIGNMENT ? end : layout_align(end);
}

// The first grid of a span, and as many of the next as have its size and lie evenly spaced.
static inline kr_grids layout_grid_run(const struct batch *batch, struct span span) {
    const struct layout_grid *grids =
        (const struct layout_grid *)layout_section(batch, 0) + span.first;
    kr_grid first = layout_grid_at(batch, span.first);
    size_t cells = first.rows * first.cols, pitch = layout_grid_offset(cells, cells);
    size_t count = batch->one_size ? span.count : 1;
    while (count < span.count && grids[count].rows == first.rows &&
           grids[count].cols == first.cols &&
           grids[count].offset == grids->offset + count * pitch) {
        count++;
    }
    return (kr_grids){first.cells, first.rows, first.cols, pitch, count};
}
