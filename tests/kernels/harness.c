#include "tests/kernels/harness.h"

#include "tests/support/test.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

bool next_contender(const kr_variant_table *table, struct contender *contender) {
    size_t slot = 0;
    if (contender->variant != NULL) {
        slot = (size_t)(contender->variant - table->variants) * KR_ISA_COUNT + contender->isa + 1;
    }
    for (; slot < table->count * KR_ISA_COUNT; slot++) {
        contender->variant = &table->variants[slot / KR_ISA_COUNT];
        contender->isa = (kr_isa)(slot % KR_ISA_COUNT);
        contender->kernel = kr_variant_kernel(contender->variant, contender->isa);
        if (contender->kernel != NULL) {
            return true;
        }
    }
    return false;
}

// Knuth's 64-bit congruential generator, whose high bits are the good ones.
uint64_t random_below(uint64_t *seed, uint64_t bound) {
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (*seed >> 32) * bound >> 32;
}

struct guarded guarded_new(size_t size, bool guard_after) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t usable = (size / page + 1) * page;
    struct guarded memory = {.mapped = usable + 2 * page};
    memory.mapping = mmap(NULL, memory.mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(memory.mapping, MAP_FAILED);
    uint8_t *first = (uint8_t *)memory.mapping + page;
    assert_int_equal(mprotect(first, usable, PROT_READ | PROT_WRITE), 0);
    memory.bytes = guard_after ? first + usable - size : first;
    return memory;
}

void guarded_freeze(struct guarded *memory) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    uint8_t *first = (uint8_t *)memory->mapping + page;
    assert_int_equal(mprotect(first, memory->mapped - 2 * page, PROT_READ), 0);
}

void guarded_free(struct guarded *memory) {
    assert_int_equal(munmap(memory->mapping, memory->mapped), 0);
}

void fill_land(uint8_t *cells, kr_grid shape, unsigned percent, size_t grain, uint64_t *seed) {
    for (size_t row = 0; row < shape.rows; row++) {
        uint8_t *line = cells + row * shape.stride;
        if (row % grain != 0) {
            memcpy(line, line - shape.stride, shape.cols);
            continue;
        }
        for (size_t first = 0; first < shape.cols; first += grain) {
            bool land = random_below(seed, 100) < percent;
            uint8_t cell = land ? 0 : (uint8_t)(1 + random_below(seed, 255));
            for (size_t col = first; col < first + grain && col < shape.cols; col++) {
                line[col] = cell;
            }
        }
    }
}

kr_grid grid_from_bits(uint8_t *cells, size_t rows, size_t cols, uint64_t pattern) {
    for (size_t cell = 0; cell < rows * cols; cell++) {
        cells[cell] = (pattern >> cell) & 1;
    }
    return (kr_grid){cells, rows, cols, cols};
}

uint64_t answer_of(kr_grid_kernel *kernel, kr_grid grid, int threads) {
    kr_context context = kr_heap_context(threads);
    uint64_t answer = UINT64_MAX;
    assert_int_equal(kernel(&context, &grid, &answer), KR_OK);
    return answer;
}

uint64_t reference_answer(const kr_variant_table *table, kr_grid grid) {
    return answer_of(table->variants[0].kernels[KR_ISA_PORTABLE].grid, grid, 1);
}

struct contender first_dissenter(const kr_variant_table *table, kr_grid grid, int threads,
                                 uint64_t expected) {
    for (struct contender each = {0}; next_contender(table, &each);) {
        if ((threads == 1 || each.variant->threaded) &&
            answer_of(each.kernel->grid, grid, threads) != expected) {
            return each;
        }
    }
    return (struct contender){0};
}

void assert_all_answer(const kr_variant_table *table, kr_grid grid, int threads,
                       uint64_t expected) {
    struct contender wrong = first_dissenter(table, grid, threads, expected);
    if (wrong.variant != NULL) {
        fail_msg("%s (%s, %d threads) says %" PRIu64 ", not %" PRIu64 ", for %zu x %zu, stride %zu",
                 wrong.variant->name, kr_isa_name(wrong.isa), threads,
                 answer_of(wrong.kernel->grid, grid, threads), expected, grid.rows, grid.cols,
                 grid.stride);
    }
}

uint64_t assert_all_agree(const kr_variant_table *table, kr_grid grid, int threads) {
    kr_variant_table others = *table;
    others.variants++;
    others.count--;
    uint64_t answer = reference_answer(table, grid);
    assert_all_answer(&others, grid, threads, answer);
    return answer;
}

uint64_t streamed_answer(struct contender contender, kr_grid band, size_t times, size_t most_rows) {
    const kr_stream *stream = contender.variant->stream;
    kr_context context = kr_heap_context(1);
    void *state = NULL;
    assert_int_equal(stream->open(&context, contender.isa, band.cols, &state), KR_OK);
    for (size_t time = 0; time < times; time++) {
        for (size_t row = 0; row < band.rows; row += most_rows) {
            size_t rows = band.rows - row < most_rows ? band.rows - row : most_rows;
            stream->feed(state,
                         &(kr_grid){band.cells + row * band.stride, rows, band.cols, band.stride});
        }
    }
    uint64_t answer = stream->finish(state);
    stream->close(state);
    return answer;
}
