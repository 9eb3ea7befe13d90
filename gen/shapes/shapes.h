// What the shapes share. Random numbers are addressed by place, so threads share no state. They
// come from Philox4x64-10 (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3", SC 2011).
#pragma once

#include "gen/generator.h"

// Random123 has a 128-bit product only for the CPUs that it knows. This gives the others, such as
// riscv64 and all of 32 bits, its product in plain C, with the same result.
#define R123_USE_MULHILO64_C99 1
#define R123_USE_SSE 0 // which Philox does not need, and whose headers are slow to compile
#include <Random123/philox.h>

#include <string.h>
#include <sys/param.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the views below must agree everywhere");

enum { RANDOM_BLOCK_BYTES = 32 };

union random_block {
    uint8_t bytes[RANDOM_BLOCK_BYTES];
    uint16_t halves[RANDOM_BLOCK_BYTES / 2];
    uint64_t words[RANDOM_BLOCK_BYTES / 8];
};

// Separates the random numbers that one place draws for different purposes.
enum random_use { RANDOM_CELLS, RANDOM_DETAIL, RANDOM_LAYOUT };

static inline union random_block random_at(const struct gen_case *of, enum random_use use,
                                           uint64_t row, uint64_t column) {
    philox4x64_ctr_t counter = {{column, row, of->index, (uint64_t)use}};
    philox4x64_key_t key = {{of->seed, 0}};
    philox4x64_ctr_t bits = philox4x64(counter, key);
    union random_block block;
    memcpy(&block, &bits, sizeof block);
    return block;
}

enum { LAND = 0, FOREST = 1 };

void gen_maze_band(const struct gen_case *grid, const struct gen_band *band);
