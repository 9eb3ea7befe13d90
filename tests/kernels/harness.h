// What the kernel tests share. They find their kernels in the variant tables, so a new variant or
// instruction set is tested without an edit here.
#pragma once

#include "kernels/variant.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

// One variant on one instruction set.
struct contender {
    const kr_variant *variant;
    kr_isa isa;
    const kr_kernel *kernel;
};

// Steps to the next contender that this CPU runs. Start from {0}.
bool next_contender(const kr_variant_table *table, struct contender *contender);

uint64_t random_below(uint64_t *seed, uint64_t bound);

// Memory with an inaccessible page right after it, or else right before it.
struct guarded {
    uint8_t *bytes;
    void *mapping;
    size_t mapped;
};

struct guarded guarded_new(size_t size, bool guard_after);
// From now on a write to it crashes.
void guarded_freeze(struct guarded *memory);
void guarded_free(struct guarded *memory);

// Land in about `percent` of the squares of side `grain`, and any non-zero byte elsewhere.
void fill_land(uint8_t *cells, kr_grid shape, unsigned percent, size_t grain, uint64_t *seed);

// The grid whose cell i is bit i of `pattern`.
kr_grid grid_from_bits(uint8_t *cells, size_t rows, size_t cols, uint64_t pattern);

uint64_t answer_of(kr_grid_kernel *kernel, kr_grid grid, int threads);
uint64_t reference_answer(const kr_variant_table *table, kr_grid grid);

// The first contender that does not give `expected`, or one whose variant is NULL.
struct contender first_dissenter(const kr_variant_table *table, kr_grid grid, int threads,
                                 uint64_t expected);
void assert_all_answer(const kr_variant_table *table, kr_grid grid, int threads, uint64_t expected);
// Returns the answer.
uint64_t assert_all_agree(const kr_variant_table *table, kr_grid grid, int threads);

// The stream's answer for `band` repeated `times` times, fed at most `most_rows` at once.
uint64_t streamed_answer(struct contender contender, kr_grid band, size_t times, size_t most_rows);
