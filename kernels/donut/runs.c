// Union-find over runs of land instead of cells, on rows packed into bits: regions are runs less
// successful unions. Each run of `row & above` is one union, and the number of run starts at or
// before its first bit names the run in each row.
//
// Only the first row and the latest one can still meet other rows, so memory follows the width.
#include "kernels/bits.h"
#include "kernels/donut/donut.h"
#include "kernels/donut/sets.h"

// Rows take their nodes in turn from the bottom of `parents`, which has room for this many rows of
// the most runs. The first row's nodes lie above those, so that it keeps the roots of its sets.
enum { ROWS_OF_NODES = 4 };

typedef struct {
    uint64_t *land, *starts;
    uint32_t first_node, runs;
} packed_row;

typedef struct {
    size_t cols, words;
    uint32_t most_runs;
    uint32_t *parents;
    uint64_t regions;
} run_sets;

static void add_row(run_sets *sets, const uint8_t *cells, uint32_t first_node, packed_row *row) {
    uint64_t carry = 0;
    uint32_t runs = 0;
    for (size_t word = 0; word < sets->words; word++) {
        size_t left = sets->cols - 64 * word;
        uint64_t land = left >= 64 ? kr_plain_zero_bits(cells + 64 * word, 64)
                                   : kr_plain_zero_bits(cells + 64 * word, left);
        row->land[word] = land;
        row->starts[word] = land & ~(land << 1 | carry);
        runs += (uint32_t)kr_popcount(row->starts[word]);
        carry = land >> 63;
    }
    row->first_node = first_node;
    row->runs = runs;
    for (uint32_t node = first_node; node < first_node + runs; node++) {
        sets->parents[node] = node;
    }
    sets->regions += runs;
    if (cells[0] == 0 && cells[sets->cols - 1] == 0) {
        sets->regions -= kr_unite(sets->parents, first_node, first_node + runs - 1);
    }
}

static void unite_rows(run_sets *sets, const packed_row *upper, const packed_row *lower) {
    uint32_t upper_node = upper->first_node - 1;
    uint32_t lower_node = lower->first_node - 1;
    uint64_t carry = 0;
    uint64_t unions = 0;
    for (size_t word = 0; word < sets->words; word++) {
        uint64_t shared = upper->land[word] & lower->land[word];
        for (uint64_t left = shared & ~(shared << 1 | carry); left != 0; left &= left - 1) {
            uint64_t so_far = left ^ (left - 1);
            unions += kr_unite(sets->parents,
                               upper_node + (uint32_t)kr_popcount(upper->starts[word] & so_far),
                               lower_node + (uint32_t)kr_popcount(lower->starts[word] & so_far));
        }
        upper_node += (uint32_t)kr_popcount(upper->starts[word]);
        lower_node += (uint32_t)kr_popcount(lower->starts[word]);
        carry = shared >> 63;
    }
    sets->regions -= unions;
}

// Moves the latest row's nodes to the bottom. Parents are higher than their children, so each of
// theirs is in that row or in the first.
static void recycle_nodes(run_sets *sets, packed_row *row) {
    uint32_t pinned = ROWS_OF_NODES * sets->most_runs;
    for (uint32_t run = 0; run < row->runs; run++) {
        uint32_t parent = sets->parents[row->first_node + run];
        sets->parents[run] = parent >= pinned ? parent : parent - row->first_node;
    }
    row->first_node = 0;
}

static void count_regions(run_sets *sets, const kr_grid *grid, uint64_t *bits) {
    packed_row rows[3];
    for (size_t i = 0; i < 3; i++) {
        rows[i].land = bits + 2 * i * sets->words;
        rows[i].starts = rows[i].land + sets->words;
    }
    packed_row *first = &rows[2];
    packed_row *latest = first;
    add_row(sets, grid->cells, ROWS_OF_NODES * sets->most_runs, first);
    uint32_t next_node = 0;
    for (size_t index = 1; index < grid->rows; index++) {
        if (next_node > (ROWS_OF_NODES - 1) * sets->most_runs) {
            recycle_nodes(sets, latest);
            next_node = latest->runs;
        }
        packed_row *row = &rows[index % 2];
        add_row(sets, grid->cells + index * grid->stride, next_node, row);
        unite_rows(sets, latest, row);
        next_node += row->runs;
        latest = row;
    }
    unite_rows(sets, latest, first);
}

size_t kr_donut_runs_memory(size_t cols) {
    return 6 * ((cols + 63) / 64) * sizeof(uint64_t) +
           (ROWS_OF_NODES + 1) * ((cols + 1) / 2) * sizeof(uint32_t);
}

kr_status kr_donut_runs(const kr_context *context, const kr_grid *grid, uint64_t *regions) {
    size_t bytes = kr_donut_runs_memory(grid->cols);
    uint64_t *bits = kr_allocate(context, 1, bytes);
    if (bits == NULL) {
        return KR_NO_MEMORY;
    }
    run_sets sets = {.cols = grid->cols,
                     .words = (grid->cols + 63) / 64,
                     .most_runs = (uint32_t)((grid->cols + 1) / 2)};
    sets.parents = (uint32_t *)(bits + 6 * sets.words);
    count_regions(&sets, grid, bits);
    *regions = sets.regions;
    kr_release(context, bits, 1, bytes);
    return KR_OK;
}
