// Kernels give back what they take, survive any refusal, and stay near what their table says.
#include "tests/kernels/harness.h"
#include "tests/support/test.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct ledger {
    atomic_long grants_left;
    atomic_size_t held, taken;
};

static void *allocate(void *state, size_t bytes) {
    struct ledger *ledger = state;
    if (ledger->grants_left-- <= 0) {
        return NULL;
    }
    ledger->held += bytes;
    ledger->taken += bytes;
    return malloc(bytes);
}

static void release(void *state, void *block, size_t bytes) {
    struct ledger *ledger = state;
    ledger->held -= bytes;
    free(block);
}

enum { SIDE = 400, THREADS = 2 };
static uint8_t cells[SIDE * SIDE];
static const kr_grid grid = {cells, SIDE, SIDE, SIDE};
static const kr_grid small_grid = {cells, 100, 50, SIDE};
static const kr_grid tiled_grid = {cells, 100, 200, SIDE};
static const uint32_t piles[3] = {50, 61, 73};

static kr_status run(struct contender contender, const kr_grid *input, struct ledger *ledger) {
    kr_context context = {allocate, release, ledger, THREADS, NULL};
    if (contender.kernel->grids != NULL && input == &small_grid) {
        // Every other grid is too winding for its block, and is counted alone.
        enum { ROWS = 4, COLS = 200, GRIDS = 100 };
        static uint8_t batch[GRIDS][ROWS][COLS];
        for (size_t i = 0; i < GRIDS; i += 2) {
            memset(batch[i], 1, sizeof batch[i]);
            memset(batch[i][1], 0, COLS - 1);
        }
        return contender.kernel->grids(&context,
                                       &(kr_grids){batch[0][0], ROWS, COLS, sizeof batch[0], GRIDS},
                                       (uint64_t[GRIDS]){0});
    }
    if (contender.kernel->grid != NULL) {
        return contender.kernel->grid(&context, input, &(uint64_t){0});
    }
    kr_triples triple = {piles, piles + 1, piles + 2, 1};
    return contender.kernel->triples(&context, &triple, &(uint8_t){0});
}

static void refuse_each_allocation(struct contender contender, const kr_grid *input) {
    for (long grants = 0;; grants += 1 + grants / 8) {
        struct ledger ledger = {.grants_left = grants};
        kr_status status = run(contender, input, &ledger);
        assert_int_equal(ledger.held, 0);
        assert_int_equal(status, ledger.grants_left < 0 ? KR_NO_MEMORY : KR_OK);
        if (status == KR_OK) {
            return;
        }
    }
}

static const kr_variant_table *const tables[] = {&kr_donut_variants, &kr_surface_variants,
                                                 &kr_stones_variants};

static void a_refused_allocation_is_a_status_and_leaks_nothing(void **state) {
    (void)state;
    fill_land(cells, grid, 80, 1, &(uint64_t){8});
    memset(cells + 20 * SIDE, 1, SIDE); // a coast that wraps has to be followed
    for (size_t i = 0; i < COUNT(tables); i++) {
        for (struct contender each = {0}; next_contender(tables[i], &each);) {
            refuse_each_allocation(each, &grid);
            refuse_each_allocation(each, &small_grid);
            refuse_each_allocation(each, &tiled_grid);
            refuse_each_allocation(each, &(kr_grid){cells, 8, sizeof cells / 8, sizeof cells / 8});
        }
    }
}

// On these inputs no queue grows, which is what the tables leave out.
static void the_tables_foresee_the_memory(void **state) {
    (void)state;
    fill_land(cells, grid, 20, 1, &(uint64_t){9});
    for (size_t i = 0; i < 2; i++) {
        for (struct contender each = {0}; next_contender(tables[i], &each);) {
            struct ledger ledger = {.grants_left = 100};
            assert_int_equal(run(each, &grid, &ledger), KR_OK);
            size_t foreseen = (size_t)each.variant->memory((kr_extent){SIDE, SIDE, 0}, THREADS);
            assert_in_range(ledger.taken, foreseen - foreseen / 10, foreseen);
        }
    }
}

static void shrink_needs_less_than_a_bit_a_cell(void **state) {
    (void)state;
    const kr_variant *shrink = kr_variant_find(&kr_donut_variants, "shrink");
    for (uint64_t side = 1000; side <= 10000; side *= 10) {
        assert_true(shrink->memory((kr_extent){side, side, 0}, 1) < (double)(side * side) / 8);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refused_allocation_is_a_status_and_leaks_nothing),
        cmocka_unit_test(the_tables_foresee_the_memory),
        cmocka_unit_test(shrink_needs_less_than_a_bit_a_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
